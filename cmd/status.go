package cmd

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/ui"
	"github.com/dsh-vision/dsh-vision/patch"
)

// The exit statuses.
const (
	statusOK         = 0
	statusBadNews    = 1
	statusUsage      = 2
	statusUnfinished = 3
)

// exitStatus ends a command whose report already says why.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// failure is an error with its JSON code and exit status. Each line of its
// message prints as a paragraph.
type failure struct {
	code   string
	status int
	error
}

func (f *failure) Unwrap() error { return f.error }

func usageError(format string, args ...any) error {
	return &failure{"usage", statusUsage, fmt.Errorf(format, args...)}
}

func isA[T error](err error) bool {
	_, ok := errors.AsType[T](err)
	return ok
}

func classify(err error) *failure {
	if f, ok := errors.AsType[*failure](err); ok {
		return &failure{f.code, f.status, err}
	}
	switch {
	case errors.Is(err, context.Canceled):
		return &failure{"interrupted", statusUnfinished, errors.New("interrupted")}
	case isA[*dsh.OptionError](err):
		return &failure{"usage", statusUsage, err}
	case isA[*patch.ChangedError](err):
		return &failure{"file-changed", statusBadNews, err}
	case isA[*patch.SyntaxError](err):
		return &failure{"malformed-file", statusBadNews, err}
	case isA[*patch.LockedError](err):
		return &failure{"locked", statusUnfinished, err}
	case isA[*fs.PathError](err):
		return &failure{"file", statusUnfinished, err}
	}
	return &failure{"failed", statusUnfinished, err}
}

// finish is the one place where an error becomes a message and a status.
func (a *app) finish(command *cobra.Command, err error) int {
	if flushErr := a.report.Flush(); flushErr != nil {
		err = flushErr
	}
	if err == nil {
		return statusOK
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	f := classify(err)
	if a.json && a.printJSON(map[string]any{"error": map[string]string{"code": f.code, "message": f.Error()}}) == nil {
		return f.status
	}
	lead := ui.Cell{Text: "error: ", Tone: ui.Bad}
	for line := range strings.Lines(f.Error()) {
		if line = strings.TrimRight(line, "\n"); line != "" {
			a.aside(lead, line, 2)
			lead = ui.Cell{Text: "  "}
		}
	}
	if f.status == statusUsage {
		a.notify("See `%s --help`.", command.CommandPath())
	}
	return f.status
}
