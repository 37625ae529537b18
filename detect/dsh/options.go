// Package dsh reads a dsh home as dsh itself would, without running it. Every
// value keeps the file and line that it came from.
package dsh

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// StateDir is the folder of the home that holds our backups and probe results.
const StateDir = "dsh-vision"

// Options say which dsh to read. The zero value reads the user's own.
type Options struct {
	Home    string
	Profile string
	Install string
	Version string
	Patches []string
}

// OptionError reports an option or a model selector that matches nothing.
type OptionError struct{ Reason string }

func (e *OptionError) Error() string { return e.Reason }

func optionError(format string, args ...any) error {
	return &OptionError{Reason: fmt.Sprintf(format, args...)}
}

// HomeDir is the absolute path of the home, which need not exist.
func (o Options) HomeDir() (string, error) {
	dir := o.Home
	if dir == "" {
		dir = os.Getenv("DSH_HOME")
	}
	if strings.TrimSpace(dir) == "" {
		dir = "~/.dsh"
	}
	return expandPath(dir)
}

func expandPath(path string) (string, error) {
	if path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`) {
		user, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		path = filepath.Join(user, path[min(len(path), 2):])
	}
	return filepath.Abs(path)
}
