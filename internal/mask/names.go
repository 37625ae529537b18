package mask

import (
	"slices"
	"strings"
	"unicode"
)

// marksSecret reports whether a key's name says that a scalar under it is a secret.
func marksSecret(key, value string) bool {
	switch {
	case len(key) > 2 && strings.EqualFold(key[:2], "x-") && value != "":
		return true
	case !namesSecret(key):
		return false
	}
	switch key = strings.ToLower(key); {
	case strings.HasSuffix(key, "env") && key != "env":
		return !IsVariableName(value)
	case strings.Contains(key, "token") && !strings.HasSuffix(key, "token"):
		return value == "" || strings.Trim(value, "0123456789.") != "" // else a count of tokens
	}
	return true
}

// namesSecret reports whether a key is of a kind that can hold a secret.
func namesSecret(key string) bool {
	switch key {
	case "", "id", "name", "input", "contextWindow", "maxTokens": // most keys of a large file
		return false
	case "env", "ak", "sk", "pat", "pass", "pwd", "jwt", "dsn":
		return true
	}
	if key = strings.ToLower(key); !hasSecretWord(key) {
		return false
	}
	for _, harmless := range [...]string{"maxtokens", "tokenizer", "keyword", "keybinding", "keyboard", "keymap", "hotkey"} {
		key = strings.ReplaceAll(key, harmless, "")
	}
	return hasSecretWord(key) && key != "author" && key != "authors"
}

func hasSecretWord(key string) bool {
	for _, word := range [...]string{
		"key", "token", "auth", "secret", "passw", "passphrase", "credential", "cookie", "header", "bearer", "signature", "webhook",
		"密钥", "秘钥", "密码", "令牌",
	} {
		if strings.Contains(key, word) {
			return true
		}
	}
	return false
}

// isSecretFlag reports whether a command's next argument is a secret.
func isSecretFlag(word string) bool {
	return word == "-H" || word == "-k" || word == "-u" ||
		strings.HasPrefix(word, "-") && !strings.ContainsAny(word, "= ") && namesSecret(strings.TrimLeft(word, "-"))
}

func isHeaderName(key string) bool {
	return key != "" && classOf(key[0]) == upper && strings.Contains(key, "-")
}

func isHarmlessVariable(name string) bool {
	last := name[strings.LastIndex(name, "_")+1:]
	return name == "NODE_ENV" || slices.Contains([]string{"PATH", "HOME", "DIR", "LANG", "TZ", "PORT", "MODEL"}, last)
}

// isHarmlessKey names the values that show even in a file that does not parse.
func isHarmlessKey(key string) bool {
	return slices.Contains([]string{"id", "name", "api", "input", "inputModalities", "defaultInput", "contextWindow", "maxTokens", "provider", "model"}, key)
}

func isRouteKey(key string) bool {
	return slices.Contains([]string{"api", "baseURL", "apiKeyEnv", "displayName"}, key)
}

// IsVariableName tells the name of a variable, which is safe to show, from a key
// pasted in its place.
func IsVariableName(name string) bool {
	if name == "" {
		return true
	}
	if strings.HasSuffix(strings.ToUpper(name), "_API_KEY") && !hasVendorPrefix([]byte(name)) && !isToken([]byte(name)) {
		name = strings.ToUpper(name)
	}
	saysSo := strings.HasSuffix(name, "KEY") || strings.HasSuffix(name, "TOKEN")
	for part := range strings.SplitSeq(name, "_") {
		digits := strings.ContainsFunc(part, unicode.IsDigit)
		switch {
		case strings.Trim(part, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") != "", isRandom([]byte(part)):
			return false
		case !saysSo && (len(part) > 16 || digits && (len(part) > 7 || part == name)):
			return false
		}
	}
	return true
}
