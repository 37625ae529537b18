package detect_test

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/dsh-vision/dsh-vision/detect"
	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/ui"
)

// Whatever a home holds, it can be reported on, and fix settles without making dsh start worse.
func FuzzFix(f *testing.F) {
	cases, _ := filepath.Glob("dsh/testdata/cases/*.txtar")
	for i, path := range cases {
		archive, err := txtar.ParseFile(path)
		must(f, err)
		files := map[string][]byte{"cordis.patch.yml": []byte("[]\n")}
		for _, file := range archive.Files {
			files[filepath.Base(file.Name)] = file.Data
		}
		f.Add(files["settings.yaml"], files["cordis.patch.yml"], i%4 == 0)
	}
	f.Fuzz(func(t *testing.T, settings, patches []byte, newer bool) {
		options := dsh.Options{Home: t.TempDir(), Version: "0.1.0-rc.8"}
		if newer {
			options.Version = dsh.NewestKnownRelease
		}
		must(t, os.WriteFile(filepath.Join(options.Home, "settings.yaml"), settings, 0o600))
		must(t, os.WriteFile(filepath.Join(options.Home, "cordis.patch.yml"), patches, 0o600))
		home, err := dsh.Open(options)
		if err != nil {
			t.Skip("past a limit")
		}
		var doctor detect.Doctor
		report, err := doctor.Examine(home)
		must(t, err)
		ui.New(io.Discard).Findings(report.Findings)

		for _, request := range []detect.Request{{}, {Selectors: []string{"acme/*"}}} {
			first, err := doctor.Fix(home, request)
			if err != nil && request.Selectors != nil {
				continue // there is no such route
			}
			must(t, err)
			second, err := doctor.Fix(first.Home, request)
			must(t, err)
			was, now := home.Profiles[0].Status(), first.Home.Profiles[0].Status()
			if len(second.Changes) > 0 || was != now && (was == dsh.OK || now == dsh.BootFailed) {
				t.Errorf("%s became %s, and a second fix makes %v, after:\n%s", was, now, second.Changes, first.Plan.Diff())
			}
			_ = first.Plan.Diff()
		}
	})
}
