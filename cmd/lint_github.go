package cmd

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dsh-vision/dsh-vision/internal/diag"
	"github.com/dsh-vision/dsh-vision/internal/ui"
)

// annotated prints a report and, if enabled, a GitHub Actions annotation for each
// finding. The runner obeys commands that it finds anywhere in the log, so they
// are switched off while the report quotes the manifests.
func (a *app) annotated(enabled bool, findings []diag.Finding, printReport func()) {
	if !enabled {
		printReport()
		return
	}
	token := rand.Text()
	a.report.Line(ui.Cell{Text: "::stop-commands::" + token})
	printReport()
	a.report.Line(ui.Cell{Text: "::" + token + "::"})

	inMessage := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	inProperty := strings.NewReplacer(":", "%3A", ",", "%2C")
	for _, f := range diag.JSON(findings) {
		lines := slices.DeleteFunc([]string{f.Message, f.Label, f.Fix, f.Help}, func(line string) bool { return line == "" })
		a.report.Line(ui.Cell{Text: fmt.Sprintf("::%s file=%s,line=%d,col=%d,title=%s::%s",
			f.Severity, inProperty.Replace(inMessage.Replace(repositoryPath(f.File))), f.Line, f.Column, f.Code,
			inMessage.Replace(strings.Join(lines, "\n")))})
	}
}

// repositoryPath is path from the root of the checkout, wherever the step runs.
func repositoryPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		if inside, err := filepath.Rel(os.Getenv("GITHUB_WORKSPACE"), absolute); err == nil && filepath.IsLocal(inside) {
			path = inside
		}
	}
	return filepath.ToSlash(path)
}
