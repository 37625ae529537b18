package patch

import (
	"errors"
	"os"

	"github.com/rogpeppe/go-internal/robustio"
	"golang.org/x/sys/windows"
)

// rename retries, since virus scanners and file watchers hold files open briefly.
func rename(from, to string) error { return robustio.Rename(from, to) }

// A new file inherits its folder's access rules, so there is no owner to set.
func adoptOwner(*os.File, string) error { return nil }
func inheritOwner(string) error         { return nil }

func processExists(pid int) bool {
	const stillActive = 259
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return !errors.Is(err, windows.ERROR_INVALID_PARAMETER)
	}
	defer func() { _ = windows.CloseHandle(process) }()
	var code uint32
	return windows.GetExitCodeProcess(process, &code) != nil || code == stillActive
}
