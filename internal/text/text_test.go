package text

import (
	"os/exec"
	"testing"
)

func TestSafeSpellsOutWhatCouldDriveATerminal(t *testing.T) {
	for raw, want := range map[string]string{
		"模型 ok":             "模型 ok",
		"\x1b]0;title\x07":  `\x1b]0;title\x07`,
		"a\r\nb\tc":         `a\x0d\x0ab\x09c`,
		"\u009b31m\u202eab": `\u009b31m\u202eab`,
		"\x9b":              "\ufffd",
	} {
		if got := Safe(raw); got != want {
			t.Errorf("Safe(%q) = %q, want %q", raw, got, want)
		}
	}
	if got := SafeLines("a\r\n\tb\rc"); got != "a\n\tb\\x0dc" {
		t.Errorf("SafeLines gives %q", got)
	}
}

func TestAShellReadsQuotedWordsBack(t *testing.T) {
	shell, err := exec.LookPath("sh")
	if err != nil {
		t.Skip("there is no sh")
	}
	for _, word := range []string{"a/b:c", "", "a b", "r/*", "it's", "$(id)", "`id`", "a;b", `a\b`, "~", "#x", "模型", "a\nb"} {
		got, err := exec.Command(shell, "-c", "printf '<%s>' "+quote(word, false)).Output()
		if err != nil || string(got) != "<"+word+">" {
			t.Errorf("%q came back as %q (%v)", word, got, err)
		}
	}
}

func TestPowerShellQuoting(t *testing.T) {
	for word, want := range map[string]string{`C:\dsh\home`: `C:\dsh\home`, "it's": "'it''s'", "a’;b": "'a’’;b'", "@x": "'@x'", "$a": "'$a'"} {
		if got := quote(word, true); got != want {
			t.Errorf("quote(%q) = %s, want %s", word, got, want)
		}
	}
}

func TestList(t *testing.T) {
	for want, items := range map[string][]string{"": nil, "a": {"a"}, "a, b and c": {"a", "b", "c"}, "a, b, c and 2 more": {"a", "b", "c", "d", "e"}} {
		if got := List(items, 3); got != want {
			t.Errorf("List(%q) = %q", items, got)
		}
	}
}
