// Package text words things for people: counts, lists, and other parties' text
// made safe for a terminal or a shell.
package text

import (
	"fmt"
	"runtime"
	"strings"
	"unicode"
)

// Count is a number with its noun: "1 model", "2 models".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// List joins up to most items as prose, and counts the rest.
func List(items []string, most int) string {
	switch n := len(items); {
	case n > most:
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), n-most)
	case n > 1:
		return strings.Join(items[:n-1], ", ") + " and " + items[n-1]
	}
	return strings.Join(items, "")
}

// Safe spells out the characters that could drive a terminal or reorder a line,
// line breaks and tabs among them.
func Safe(s string) string { return escape(s, isUnsafe) }

// SafeLines is Safe for text of several lines: it keeps line feeds and tabs.
func SafeLines(s string) string {
	return escape(strings.ReplaceAll(s, "\r\n", "\n"), func(r rune) bool { return r != '\n' && r != '\t' && isUnsafe(r) })
}

func isUnsafe(r rune) bool {
	if r < 0x7f {
		return r < ' '
	}
	return r <= 0x9f || r == '\u2028' || r == '\u2029' || unicode.Is(unicode.Bidi_Control, r)
}

func escape(s string, unsafe func(rune) bool) string {
	s = strings.ToValidUTF8(s, "\ufffd")
	if !strings.ContainsFunc(s, unsafe) {
		return s
	}
	var out strings.Builder
	for _, r := range s {
		switch {
		case !unsafe(r):
			out.WriteRune(r)
		case r < 0x80:
			fmt.Fprintf(&out, `\x%02x`, r)
		default:
			fmt.Fprintf(&out, `\u%04x`, r)
		}
	}
	return out.String()
}

// Command joins words into a command line that the user's shell splits back
// into the same words: a POSIX shell, or PowerShell on Windows.
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word, runtime.GOOS == "windows")
	}
	return strings.Join(quoted, " ")
}

func quote(word string, powerShell bool) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:+=", r) && (r != '\\' || !powerShell)
	}
	switch {
	case word != "" && word[0] != '=' && !strings.ContainsFunc(word, special):
		return word
	case powerShell:
		// PowerShell also takes curly quotes for quotes.
		return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(word) + "'"
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
