package yamldoc_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

// fill repeats a unit between head and tail, up to the size of the largest file.
func fill(head, unit, tail string) string {
	return head + strings.Repeat(unit, (patch.MaxFileBytes-len(head)-len(tail))/len(unit)) + tail
}

func numbered(count int, format string) string {
	var out strings.Builder
	for i := range count {
		fmt.Fprintf(&out, format, i, i+1)
	}
	return out.String()
}

type extreme struct {
	name    string
	text    func() string
	outcome string // a word of the error, or "" for none
}

func extremes() []extreme {
	const most = yamldoc.MaxValues - 10
	return []extreme{
		{"alias bomb", func() string { return "a0: &a0 [x]\n" + numbered(40, "a%[2]d: &a%[2]d [*a%[1]d, *a%[1]d]\n") }, "limit of 400000 values"},
		{"text bomb", func() string {
			return "a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a,", 1000) + "]"
		}, "limit of 400000 values"},
		{"cycle", func() string { return "a: &a [*a]" }, "never ends"},
		{"deep aliases", func() string { return "a0: &a0 [x]\n" + numbered(200, "a%[2]d: &a%[2]d [*a%[1]d]\n") }, "limit of 100 levels"},
		{"deep brackets", func() string { return fill("", "[", "") }, "limit of 100 levels"},
		{"deep dashes", func() string { return strings.Repeat("- ", 100_000) }, "limit of 100 levels"},
		{"many items", func() string { return fill("", "-\n", "") }, "limit of 400000 values"},
		{"many keys in braces", func() string { return fill("{", "a,", "}") }, "limit of 400000 values"},
		{"many explicit keys", func() string { return fill("", "?\n", "") }, "limit of 400000 values"},
		{"many documents", func() string { return fill("", "---\n", "") }, "second"},
		{"many anchors", func() string { return fill("", "&a ", "") }, "expected"},
		{"many directives", func() string { return fill("", "%A\n", "---\n") }, ""},
		{"many tag directives", func() string { return numbered(200_000, "%%TAG !a%d! b%d\n") + "---\n" }, "limit"},
		{"widest mapping", func() string { return numbered(most/2, "k%d: %d\n") }, ""},
		{"widest line", func() string { return "{" + numbered(most/2, `"é%d":%d,`) + "}" }, ""},
		{"longest list", func() string { return strings.Repeat("- a\n", most) }, ""},
		{"late error", func() string { return strings.Repeat("- a\n", most) + "b" }, "expected"},
		{"searched error", func() string { return strings.Repeat("- a\n", 30_000) + "b" }, "expected"},
		{"comments", func() string { return fill("a: b\n", "#, c: - d\n", "") }, ""},
		{"blank lines", func() string { return fill("a: b", "\n", "c: d") }, ""},
		{"tabs", func() string { return fill("a:", "\t", "b") }, ""},
		{"long scalar", func() string { return fill("a: ", "b? ", "") }, ""},
		{"folded scalar", func() string { return fill("a: b", "\n c", "") }, ""},
		{"block scalar", func() string { return fill("a: |+\n", " b\n\n", "") }, ""},
		{"escapes", func() string { return fill(`a: "`, `\/`, `"`) }, ""},
		{"control characters", func() string { return fill("name: '", "\x7f", "'") }, ""},
	}
}

func TestExtremeFilesGetAnAnswerOrARefusal(t *testing.T) {
	if testing.Short() {
		t.Skip("parses files of the largest size")
	}
	for _, c := range extremes() {
		_, err := parse(c.text(), yamldoc.Patch)
		_, refused := errors.AsType[*yamldoc.LimitError](err)
		if (err == nil) != (c.outcome == "") || err != nil && !strings.Contains(err.Error(), c.outcome) || strings.Contains(c.outcome, "limit") && !refused {
			t.Errorf("%s: got %v, want %q", c.name, err, c.outcome)
		}
	}
}

func BenchmarkExtremes(b *testing.B) {
	for _, c := range extremes() {
		b.Run(c.name, func(b *testing.B) {
			f := &patch.File{Data: []byte(c.text())}
			b.ReportAllocs()
			for b.Loop() {
				_, _ = yamldoc.Parse(f, yamldoc.Patch) // the test above checks the outcome
			}
		})
	}
}
