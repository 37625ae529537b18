package bridgecfg

import (
	"os/exec"
	"path/filepath"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

// binaryProblem says why the plugin would find no dsh-vision to run. It follows
// the search in plugin/src/binary.js, taking our PATH for dsh's.
func binaryProblem(home *dsh.Home, row *dsh.Row, embedded bool) string {
	switch configured := row.Config.Get("binary"); {
	case row.Config.Is(yamldoc.Expression), configured.Is(yamldoc.Expression), isProgram(configured.Str()):
		return ""
	case configured.Str() != "":
		return "its row's `binary` is not the absolute path of a program"
	}
	if embedded {
		if c, err := openCopy(home); err == nil && isProgram(c.receipt.Binary) {
			return ""
		}
	}
	switch _, err := exec.LookPath("dsh-vision"); {
	case err == nil:
		return ""
	case embedded:
		return "the dsh-vision that installed it is gone; run `dsh-vision bridge install`"
	}
	return "it needs dsh-vision on PATH"
}

func isProgram(path string) bool {
	_, err := exec.LookPath(path)
	return err == nil && filepath.IsAbs(path)
}
