// Package ui lays out reports for a terminal. Words carry the meaning and colour
// only repeats it, so a pipe or NO_COLOR loses nothing. Whatever it prints goes
// through text.Safe.
package ui

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/lipgloss"

	"github.com/dsh-vision/dsh-vision/internal/text"
)

// Width is the number of columns that prose is wrapped to.
const Width = 80

// Tone is what a colour means.
type Tone int

// The tones. Plain is the zero value.
const (
	Plain Tone = iota
	Good
	Bad
	Caution
	Faint
	Strong
	Accent
	tones
)

// Printer buffers a report. Write errors surface in Flush.
type Printer struct {
	out     *bufio.Writer
	escapes [tones]struct{ on, off string }
	workDir string
}

// New returns a printer that uses colour if w is a terminal that wants it.
func New(w io.Writer) *Printer {
	p := &Printer{out: bufio.NewWriterSize(w, 32<<10)}
	p.workDir, _ = os.Getwd()

	// Fixed ANSI colours: adaptive ones query the terminal, which can block for seconds.
	base := lipgloss.NewRenderer(w).NewStyle()
	for tone, style := range [tones]lipgloss.Style{
		Plain:   base,
		Good:    base.Foreground(lipgloss.Color("2")),
		Bad:     base.Foreground(lipgloss.Color("1")).Bold(true),
		Caution: base.Foreground(lipgloss.Color("3")).Bold(true),
		Faint:   base.Faint(true),
		Strong:  base.Bold(true),
		Accent:  base.Foreground(lipgloss.Color("6")),
	} {
		// Rendering is slow, so each style is rendered once and its escapes reused.
		p.escapes[tone].on, p.escapes[tone].off, _ = strings.Cut(style.Render("X"), "X")
	}
	return p
}

// Flush writes out what is buffered.
func (p *Printer) Flush() error { return p.out.Flush() }

// Cell is text in a tone.
type Cell struct {
	Text string
	Tone Tone
}

// Line prints cells side by side as one line, unwrapped. With none it prints a blank line.
func (p *Printer) Line(cells ...Cell) {
	for _, cell := range cells {
		p.write(cell.Tone, text.Safe(cell.Text))
	}
	p.write(Plain, "\n")
}

// Say prints a wrapped paragraph. Text in backticks stays on one line.
func (p *Printer) Say(format string, args ...any) {
	p.Hang(Cell{}, Cell{Text: fmt.Sprintf(format, args...)}, 0)
}

// Hang prints a wrapped paragraph after a lead, indenting its later lines.
func (p *Printer) Hang(lead, body Cell, indent int) {
	lead.Text = text.Safe(lead.Text)
	p.write(lead.Tone, lead.Text)
	for i, line := range wrap(text.Safe(body.Text), Width-width(lead.Text), Width-indent) {
		if i > 0 {
			p.pad(indent)
		}
		p.write(body.Tone, line)
		p.write(Plain, "\n")
	}
}

// Diff prints a unified diff.
func (p *Printer) Diff(diff string) {
	for line := range strings.Lines(diff) {
		tone := Plain
		switch {
		case strings.HasPrefix(line, "--- "), strings.HasPrefix(line, "+++ "):
			tone = Strong
		case line[0] == '@':
			tone = Accent
		case line[0] == '+':
			tone = Good
		case line[0] == '-':
			tone = Bad
		}
		// A diff of a CRLF file only applies with its line endings.
		body := strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		p.write(tone, text.SafeLines(body))
		p.write(Plain, line[len(body):])
	}
}

// Path shortens a path that lies in the working directory.
func (p *Printer) Path(path string) string {
	if inside, ok := strings.CutPrefix(path, p.workDir+string(filepath.Separator)); ok && p.workDir != "" {
		return inside
	}
	return path
}

func (p *Printer) write(tone Tone, s string) {
	if s != "" {
		_, _ = p.out.WriteString(p.escapes[tone].on)
		_, _ = p.out.WriteString(s)
		_, _ = p.out.WriteString(p.escapes[tone].off)
	}
}

func (p *Printer) pad(columns int) { p.write(Plain, strings.Repeat(" ", max(columns, 0))) }
