package patch

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func memFile(text string) *File { return &File{Path: "/nowhere/f.txt", Data: []byte(text)} }

func fixAt(f *File, start, end int, text string) Fix {
	return Fix{Edits: []Edit{{f.Span(start, end), text}}}
}

func TestPositionsCountCharactersAndSkipTheMark(t *testing.T) {
	f := memFile(bom + "模型: a\r\nb: ☃c\n")
	for offset, want := range map[int]string{3: "1:1", 11: "1:5", 14: "2:1", 20: "2:5", 17: "2:4", 22: "3:1"} {
		line, column := f.Span(offset, offset).Position()
		if got := fmt.Sprintf("%d:%d", line, column); got != want {
			t.Errorf("offset %d is at %s, want %s", offset, got, want)
		}
	}
	if got := f.Line(1).Text(); got != "模型: a" {
		t.Errorf("line 1 is %q", got)
	}
}

func TestAFixLandsWholeOrNotAtAll(t *testing.T) {
	f := memFile("abcdef")
	var plan Plan
	for i, step := range []struct {
		fix  Fix
		want bool
	}{
		{fixAt(f, 1, 3, "X"), true},
		{fixAt(f, 1, 3, "X"), true},
		{fixAt(f, 2, 4, "Y"), false},
		{Fix{Edits: []Edit{{f.Span(5, 6), "lost"}, {f.Span(0, 2), "Z"}}}, false},
		{fixAt(f, 4, 4, "+"), true},
		{fixAt(f, 4, 4, "-"), false},
	} {
		if got := plan.Add(step.fix); got != step.want {
			t.Errorf("fix %d: Add = %v", i, got)
		}
	}
	if got := string(plan.Preview(f).Data); got != "aXd+ef" {
		t.Errorf("after = %q", got)
	}
}

func TestDiffIsExactAmongEqualLines(t *testing.T) {
	f := memFile(strings.Repeat("same\n", 12) + "last")
	var plan Plan
	plan.Add(fixAt(f, 9, 9, "\nnew"))
	plan.Add(fixAt(f, 64, 64, "\nend"))
	want := `--- f
+++ f
@@ -1,5 +1,6 @@
 same
 same
+new
 same
 same
 same
@@ -10,4 +11,5 @@
 same
 same
 same
-last
\ No newline at end of file
+last
+end
\ No newline at end of file
`
	if got := plan.Changes()[0].Diff("f"); got != want {
		t.Errorf("diff:\n%s", got)
	}
}

func TestDiffShowsOnlyMaskedText(t *testing.T) {
	f := memFile("key: hunter2\n")
	f.Mask = func(data []byte) []byte { return []byte(strings.ReplaceAll(string(data), "hunter2", "*******")) }
	var plan Plan
	plan.Add(fixAt(f, 13, 13, "copy: hunter2\n"))
	if diff := plan.Diff(); strings.Contains(diff, "hunter2") || !strings.Contains(diff, "+copy: *******") {
		t.Errorf("diff:\n%s", diff)
	}
}

func TestDiffsOfRandomEditsApply(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	lines := func(n int) string {
		var text strings.Builder
		for range n {
			text.WriteString([]string{"a\n", "b\n", "\n", "cd"}[random.IntN(4)])
		}
		return text.String()
	}
	for range 2000 {
		original := memFile(lines(random.IntN(40)) + "z\n")
		var plan Plan
		for range 1 + random.IntN(3) {
			f := plan.Preview(original)
			for range random.IntN(4) {
				start := random.IntN(len(f.Data))
				plan.Add(fixAt(f, start, min(start+random.IntN(6), len(f.Data)-1), lines(random.IntN(3))))
			}
			plan.Advance()
		}
		if len(plan.Changes()) == 0 {
			continue
		}
		if got, want := applyDiff(t, string(original.Data), plan.Diff()), string(plan.Preview(original).Data); got != want {
			t.Fatalf("%q with\n%s\ngives %q, want %q", original.Data, plan.Diff(), got, want)
		}
	}
}

// applyDiff is as strict as patch without fuzz: each header and context line must fit.
func applyDiff(t *testing.T, text, diff string) string {
	old, done := slices.Collect(strings.Lines(text)), 0
	var out []string
	for _, line := range slices.Collect(strings.Lines(diff))[2:] {
		if line[0] == '@' {
			var oldStart, oldCount, newStart int
			_, err := fmt.Sscanf(line, "@@ -%d,%d +%d", &oldStart, &oldCount, &newStart)
			if out, done = append(out, old[done:oldStart-1]...), oldStart-1; err != nil || newStart != len(out)+1 {
				t.Fatalf("bad header in\n%s", diff)
			}
			continue
		}
		if line[0] != '-' {
			out = append(out, line[1:])
		}
		if line[0] != '+' {
			if done++; old[done-1] != line[1:] {
				t.Fatalf("line %d does not fit in\n%s", done, diff)
			}
		}
	}
	return strings.Join(append(out, old[done:]...), "")
}
