package ui

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/dsh-vision/dsh-vision/internal/diag"
	"github.com/dsh-vision/dsh-vision/internal/text"
	"github.com/dsh-vision/dsh-vision/patch"
)

// Findings prints each finding with its excerpt, followed by a blank line.
func (p *Printer) Findings(findings []diag.Finding) {
	for _, f := range findings {
		tone := Caution
		if f.Severity == diag.Error {
			tone = Bad
		}
		p.Hang(Cell{string(f.Severity) + "[" + f.Code + "]: ", tone}, Cell{f.Message, Strong}, 2)
		margin := p.excerpt(f.Span, Cell{f.Label, tone})
		for _, note := range f.Notes {
			if !note.Span.IsZero() {
				note.Text += " (" + p.Place(note.Span) + ")"
			}
			p.footnote(margin, cmp.Or(note.Kind, "note"), note.Text)
		}
		if f.Fix != nil {
			p.footnote(margin, "fix", f.Fix.Title)
		}
		if f.Help != "" {
			p.footnote(margin, "help", f.Help)
		}
		p.Line()
	}
}

// Place is a span's file and line.
func (p *Printer) Place(span patch.Span) string {
	return p.Path(span.Path()) + ":" + strconv.Itoa(span.File.LineAt(span.Start))
}

// Tally words a count of findings: "1 error, 2 warnings, 1 fixable".
func Tally(t diag.Tally) string {
	tally := text.Count(t.Errors, "error") + ", " + text.Count(t.Warnings, "warning")
	if t.Fixable > 0 {
		tally += fmt.Sprintf(", %d fixable", t.Fixable)
	}
	return tally
}

func (p *Printer) footnote(margin int, kind, body string) {
	p.Hang(Cell{strings.Repeat(" ", margin) + " = " + kind + ": ", Accent}, Cell{Text: body}, margin+5)
}

// excerpt prints the span's first line with carets under it, and returns the
// width of the margin that holds the line number.
func (p *Printer) excerpt(span patch.Span, label Cell) int {
	if span.IsZero() {
		return 2
	}
	line, column := span.Position()
	number := fmt.Sprintf("%2d", line)
	blank := strings.Repeat(" ", len(number))
	p.Line(Cell{blank + "--> ", Accent}, Cell{Text: p.Place(span) + ":" + strconv.Itoa(column)})
	if span.Start == span.End {
		if label.Text != "" {
			p.footnote(len(number), "note", label.Text)
		}
		return len(number)
	}

	room := Width - len(number) - len(" | ")
	before, marked, after := clip(span, room)
	p.Line(Cell{number + " | ", Accent}, Cell{Text: before + marked + after})
	carets := strings.Repeat(" ", width(before)) + strings.Repeat("^", max(width(marked), 1))
	if label.Text != "" && len(carets)+1+width(label.Text) <= room {
		carets, label.Text = carets+" "+label.Text, ""
	}
	p.Line(Cell{blank + " | ", Accent}, Cell{carets, label.Tone})
	if label.Text != "" {
		p.footnote(len(number), "here", label.Text)
	}
	return len(number)
}

// clip splits the span's first line around the span, masked and cut to fit room.
func clip(span patch.Span, room int) (before, marked, after string) {
	source, line := span.File.Masked(), span.File.Line(span.File.LineAt(span.Start))
	start := min(max(span.Start, line.Start), line.End)
	end := max(min(span.End, line.End), start)
	show := func(from, to int) string { return text.Safe(strings.ReplaceAll(string(source[from:to]), "\t", " ")) }

	// A minified file is one long line, of which only the neighbourhood can show.
	reach := utf8.UTFMax * Width
	before = show(max(line.Start, start-reach), start)
	marked = show(start, min(end, start+reach))
	after = show(end, min(line.End, end+reach))
	if width(before)+width(marked)+width(after) <= room {
		return before, marked, after
	}
	if keep := max(room-width(marked)-8, room/4); width(before) > keep {
		before = ansi.TruncateLeft(before, width(before)-keep+1, "…")
	}
	if left := room - width(before); width(marked) >= left {
		return before, ansi.Truncate(marked, left, "…"), ""
	}
	return before, marked, ansi.Truncate(after, room-width(before)-width(marked), "…")
}
