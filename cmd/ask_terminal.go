package cmd

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/dsh-vision/dsh-vision/internal/text"
	"github.com/dsh-vision/dsh-vision/internal/ui"
)

// isTerminal reports whether a stream is a terminal that can redraw a line.
func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

func terminalSize(w io.Writer) (width, height int) {
	if file, ok := w.(*os.File); ok {
		if width, height, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			return width, height
		}
	}
	const usualHeight = 24
	return ui.Width, usualHeight
}

// spinner shows that a command is waiting.
type spinner struct {
	// stop clears the spinner's line. It may be called again.
	stop func()
}

// startSpinner draws nothing unless w is a terminal.
func startSpinner(w io.Writer, label string) spinner {
	if !isTerminal(w) {
		return spinner{stop: func() {}}
	}
	const frameTime = 100 * time.Millisecond
	frames, start, quit := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"), time.Now(), make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		ticks, drawn := time.Tick(frameTime), 0
		for frame := 0; ; frame++ {
			select {
			case <-quit:
				fmt.Fprintf(w, "\r%*s\r", drawn, "")
				return
			case <-ticks:
				line := fmt.Sprintf("%c %s, %ds", frames[frame%len(frames)], text.Safe(label), time.Since(start)/time.Second)
				width, _ := terminalSize(w)
				line = ansi.Truncate(line, width-1, "…")
				drawn = ansi.StringWidth(line)
				fmt.Fprint(w, "\r", line)
			}
		}
	})
	return spinner{stop: sync.OnceFunc(func() {
		close(quit)
		drawing.Wait()
	})}
}

// liveText keeps a stream showing the latest version of a text. A version that
// does not extend the last one needs a terminal.
type liveText struct {
	out   io.Writer
	shown string
	err   error
}

func (l *liveText) show(version string) {
	added, extends := strings.CutPrefix(version, l.shown)
	if !extends {
		added = l.erasure() + version
	}
	if _, err := io.WriteString(l.out, added); err != nil {
		l.err = err
	}
	l.shown = version
}

// erasure moves the cursor back to where the text began, and clears from there.
// What has scrolled off the screen is out of reach, and is disowned instead.
func (l *liveText) erasure() string {
	width, height := terminalSize(l.out)
	switch rows := rowsDown(l.shown, width); {
	case rows == 0:
		return "\r" + ansi.EraseScreenBelow
	case rows < height:
		return "\r" + ansi.CursorUp(rows) + ansi.EraseScreenBelow
	}
	return "\r" + ansi.CursorUp(height-1) + ansi.EraseScreenBelow + "[The text above is not part of the answer.]\n"
}

// rowsDown returns how far printing s moves the cursor down.
func rowsDown(s string, width int) int {
	const tabStop = 8
	rows, column := 0, 0
	for _, r := range s {
		switch cells := ansi.StringWidth(string(r)); {
		case r == '\n':
			rows, column = rows+1, 0
		case r == '\t': // it stops at the margin, and never wraps
			column = max(column, min(column+tabStop-column%tabStop, width-1))
		case column+cells > width:
			rows, column = rows+1, cells
		default:
			column += cells
		}
	}
	return rows
}

// abandon ends the line of a text that will not be finished.
func (l *liveText) abandon() {
	if l.shown != "" {
		l.show(l.shown + "\n")
	}
}
