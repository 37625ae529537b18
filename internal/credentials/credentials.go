// Package credentials finds API keys where dsh finds them: in the environment,
// its credential store and .env files. It also masks them for output.
package credentials

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/patch"
)

const storeName = ".credentials.yaml"

// Keyring is the places where one dsh profile looks for a key.
type Keyring struct {
	// Home is the dsh home, which may hold a .env file.
	Home string
	// Store is the path of .credentials.yaml, or empty if the profile reads none.
	Store string
	// StoreFirst puts the store above the environment, as later releases do.
	StoreFirst bool
}

// InHome returns the keyring for a variable that belongs to no dsh route.
func InHome(dir string) Keyring { return Keyring{Home: dir, Store: filepath.Join(dir, storeName)} }

func ofProfile(home *dsh.Home, profile *dsh.Profile) Keyring {
	k := InHome(home.Dir)
	k.StoreFirst = home.Release.Generation == dsh.GenerationD
	if k.StoreFirst && profile.Name == "headless" {
		k.Store = ""
	} else if row := profile.Row("credentials"); row != nil {
		storeHome, _ := dsh.Options{Home: cmp.Or(row.Config.Get("dshHome").Str(), home.Dir)}.HomeDir()
		k.Store = cmp.Or(row.Config.Get("path").Str(), filepath.Join(storeHome, storeName))
	}
	return k
}

// ForRoute returns the key that dsh sends on a route, or "" if it sends none.
func ForRoute(home *dsh.Home, route *dsh.Route) (string, error) {
	k := ofProfile(home, route.Profile)
	switch {
	case route.Adapter == dsh.DeepSeekAccount:
		return "", errors.New("only dsh can use its DeepSeek sign-in; choose a route with an API key")
	case route.APIKeyEnv != "":
		return k.Lookup(route.APIKeyEnv)
	}
	return k.forProvider(route.Name)
}

// MissingError reports a variable that is set nowhere.
type MissingError struct{ Name string }

func (e *MissingError) Error() string {
	return fmt.Sprintf("the key variable %s is not set in the environment, dsh's credentials or a .env file", ShowName(e.Name))
}

// Lookup returns the key that the variable name holds, or a *MissingError.
func (k Keyring) Lookup(name string) (string, error) {
	places := []func() (string, error){
		func() (string, error) { return os.Getenv(name), nil },
		func() (string, error) { s, err := readStore(k.Store); return s.Refs[name], err },
		func() (string, error) { return fromDotenv(".env", name) },
		func() (string, error) { return fromDotenv(filepath.Join(k.Home, ".env"), name) },
	}
	if k.StoreFirst {
		places[0], places[1] = places[1], places[0]
	}
	for _, place := range places {
		if key, err := place(); key != "" || err != nil {
			return key, err
		}
	}
	return "", &MissingError{name}
}

// forProvider returns the key of a pi-ai route that names no variable: the one
// stored for it, else that in the provider's usual variable, else none.
func (k Keyring) forProvider(route string) (string, error) {
	s, err := readStore(k.Store)
	if err != nil {
		return "", err
	}
	if record := s.Records["llm-pi-ai/"+route]; record.Kind == "api-key" && record.Key != "" {
		return record.Key, nil
	}
	name := usualVariable(route)
	if name == "" {
		return "", nil
	}
	return k.Lookup(name)
}

// usualVariable is where pi-ai looks for the key of a provider in its catalog.
func usualVariable(route string) string {
	switch route {
	case "huggingface":
		return "HF_TOKEN"
	case "google":
		route = "gemini"
	case "vercel-ai-gateway":
		route = "ai-gateway"
	case "moonshotai", "moonshotai-cn":
		route = "moonshot"
	case "opencode-go":
		route = "opencode"
	case "kimi-coding":
		route = "kimi"
	case "cloudflare-workers-ai", "cloudflare-ai-gateway":
		route = "cloudflare"
	case "ant-ling", "anthropic", "cerebras", "deepseek", "fireworks", "groq", "minimax", "minimax-cn", "mistral",
		"nvidia", "openai", "opencode", "openrouter", "qwen-token-plan", "qwen-token-plan-cn", "together", "xai",
		"xiaomi", "xiaomi-token-plan-ams", "xiaomi-token-plan-cn", "xiaomi-token-plan-sgp", "zai", "zai-coding-cn":
	default:
		return ""
	}
	return strings.ToUpper(strings.ReplaceAll(route, "-", "_")) + "_API_KEY"
}

// store is .credentials.yaml. Up to dsh 0.1.0 the file is the refs alone.
type store struct {
	Refs    map[string]string
	Records map[string]struct{ Kind, Key string }
}

func readStore(path string) (store, error) {
	var s store
	if path == "" {
		return s, nil
	}
	file, err := readText(path)
	if err != nil {
		return s, err
	}
	var header struct{ Version yaml.Node }
	if err = yaml.Unmarshal(file.Data, &header); header.Version.Tag == "!!int" {
		err = yaml.Unmarshal(file.Data, &s)
	} else if err == nil {
		err = yaml.Unmarshal(file.Data, &s.Refs)
	}
	if err != nil {
		// The parser's message can quote a key, so only its line number is used.
		line := 1
		if _, at, ok := strings.Cut(err.Error(), "line "); ok {
			_, _ = fmt.Sscanf(at, "%d", &line)
		}
		return store{}, &patch.SyntaxError{Span: file.Line(line), Reason: "this is not a credentials file that dsh can read"}
	}
	return s, nil
}

// fromDotenv reads one variable as Node's parseEnv does, which unlike the Go
// libraries expands nothing and skips the lines that it does not understand.
func fromDotenv(path, name string) (string, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() { // a Python environment
		return "", nil
	}
	file, err := readText(path)
	if err != nil {
		return "", err
	}
	var found string
	for line := range strings.Lines(string(file.Data[file.Start():])) {
		left, value, _ := strings.Cut(line, "=")
		if strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(left), "export ")) == name {
			found = dotenvValue(strings.TrimSpace(value))
		}
	}
	return found, nil
}

func dotenvValue(value string) string {
	if strings.IndexAny(value, "\"'`") == 0 {
		if quoted, _, closed := strings.Cut(value[1:], value[:1]); closed {
			return quoted
		}
	}
	value, _, _ = strings.Cut(value, "#")
	return strings.TrimSpace(value)
}

func readText(path string) (*patch.File, error) {
	file, err := patch.ReadOptional(path)
	if err != nil {
		return nil, err
	}
	return file, file.CheckEncoding()
}
