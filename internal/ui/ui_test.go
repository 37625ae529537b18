package ui

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"github.com/dsh-vision/dsh-vision/internal/diag"
	"github.com/dsh-vision/dsh-vision/patch"
)

func render(t *testing.T, draw func(*Printer)) string {
	t.Helper()
	var out strings.Builder
	p := New(&out)
	draw(p)
	if err := p.Flush(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestTableAlignsWideTextAndCutsNothing(t *testing.T) {
	long := strings.Repeat("x", 76)
	got := render(t, func(p *Printer) {
		p.Table(nil, [][]Cell{{{Text: "通义/千问"}, {Text: "yes"}}, {{Text: "qwen"}, {Text: "no"}}})
		p.Table(nil, [][]Cell{{{Text: long}, {Text: "yes"}}})
	})
	want := "  通义/千问  yes\n  qwen       no\n  " + long + "\n" + strings.Repeat(" ", 77) + "yes\n"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestProseWrapsAroundCommands(t *testing.T) {
	lead := strings.Repeat("word ", 13)
	got := render(t, func(p *Printer) { p.Say("%srun `dsh-vision fix --write` now.", lead) })
	if want := lead + "run\n`dsh-vision fix --write` now.\n"; got != want {
		t.Errorf("got %q", got)
	}
}

func findingIn(source, marked string) []diag.Finding {
	f := &patch.File{Path: "f.yaml", Data: []byte(source)}
	at := strings.Index(source, marked)
	return []diag.Finding{{Code: "c", Severity: diag.Error, Message: "m", Span: f.Span(at, at+len(marked))}}
}

func TestCaretsGoByDisplayWidth(t *testing.T) {
	got := render(t, func(p *Printer) { p.Findings(findingIn("\t{名字: 模型-a}\r\n", "模型-a")) })
	if want := "error[c]: m\n  --> f.yaml:1:7\n 1 |  {名字: 模型-a}\n   |         ^^^^^^\n\n"; got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestAOneLineFileIsClippedAroundTheSpan(t *testing.T) {
	filler := strings.Repeat("填充, ", 500)
	lines := strings.Split(render(t, func(p *Printer) { p.Findings(findingIn(filler+"HERE"+filler, "HERE")) }), "\n")
	before, _, found := strings.Cut(lines[2], "HERE")
	if !found || width(lines[2]) > Width || width(before) != strings.Index(lines[3], "^") {
		t.Errorf("got\n%s\n%s", lines[2], lines[3])
	}
}

func TestColourOnlyRepeatsTheWords(t *testing.T) {
	draw := func(p *Printer) {
		p.Findings(findingIn("id: \x1b[2Jx\n", "id"))
		p.Diff("--- a\n+++ a\n@@ -1,1 +1,1 @@\n-\x1b[2J\r\n+b\r\n")
	}
	plain := render(t, draw)
	t.Setenv("NO_COLOR", "")
	t.Setenv("CLICOLOR_FORCE", "1")
	coloured := render(t, draw)
	if strings.Contains(plain, "\x1b") || coloured == plain || ansi.Strip(coloured) != plain {
		t.Errorf("plain %q\ncoloured %q", plain, coloured)
	}
}
