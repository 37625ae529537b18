package bridgecfg

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/patch"
)

// mountHome is a dsh home on disk, read as one release.
type mountHome struct {
	*testing.T
	dir, version string
}

func newMountHome(t *testing.T, version string, files map[string]string) mountHome {
	h := mountHome{t, t.TempDir(), version}
	for name, content := range files {
		h.check(patch.WriteFile(filepath.Join(h.dir, name), []byte(content)))
	}
	return h
}

func (h mountHome) check(err error) {
	h.Helper()
	if err != nil {
		h.Fatal(err)
	}
}

func (h mountHome) open() *dsh.Home {
	home, err := dsh.Open(dsh.Options{Home: h.dir, Version: h.version})
	h.check(err)
	return home
}

func (h mountHome) installPlan() *patch.Plan {
	home := h.open()
	plan, _, err := Install(home, home.Profiles, "/bin/dsh-vision")
	h.check(err)
	return plan
}

func (h mountHome) uninstallPlan() *patch.Plan {
	removal, err := Uninstall(h.open())
	h.check(err)
	return removal.Plan
}

func (h mountHome) write(plan *patch.Plan) {
	_, err := patch.Journal{Dir: h.TempDir()}.Write(plan, "test")
	h.check(err)
}

func (h mountHome) files() map[string]string {
	files := map[string]string{}
	h.check(fs.WalkDir(os.DirFS(h.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(h.dir, name))
		files[name] = string(data)
		return err
	}))
	return files
}

func (h mountHome) mounted() bool {
	home := h.open()
	return MountOf(home, home.Profiles[0]).Mounted
}

func TestUninstallRestoresEveryByte(t *testing.T) {
	const tidy = "{\n  \"dsh\": {\n    \"profile\": {\n      \"bundles\": [\n        \"@deepseek-ai/dsh-base\"\n      ]\n    }\n  }\n}\n"
	forms := map[string]string{
		"tidy":           tidy,
		"CRLF":           strings.ReplaceAll(tidy, "\n", "\r\n"),
		"tabs":           strings.ReplaceAll(tidy, "  ", "\t"),
		"no final break": strings.TrimSpace(tidy),
		"one line":       `{"dsh":{"profile":{"bundles":["@deepseek-ai/dsh-base"]}}}`,
		"padded":         `{"dsh": {"profile": {"bundles": [ "@deepseek-ai/dsh-base" , "@deepseek-ai/dsh-web-app" ]}}}`,
		"empty list":     `{"dsh": {"profile": {"bundles": []}}}`,
		"open list":      "{\"dsh\": {\"profile\": {\"bundles\": [\n  ]}}}",
		"repeated key":   `{"dsh": {}, "名": "值", "dsh": {"profile": {"bundles": ["@deepseek-ai/dsh-base"]}}}`,
	}
	for _, version := range []string{"0.1.0-rc.8", "0.1.5-rc.2", "0.2.2-rc.5"} {
		homes := map[string]map[string]string{
			"no profile":  {"settings.yaml": "{}\n"},
			"no manifest": {"profiles/web/cordis.patch.yml": "# mine\n[]\n"},
		}
		for name, manifest := range forms {
			homes[name] = map[string]string{"profiles/web/package.json": manifest}
		}
		for name, files := range homes {
			t.Run(version+"/"+name, func(t *testing.T) {
				t.Parallel()
				h := newMountHome(t, version, files)
				h.write(h.installPlan())
				if !h.mounted() {
					t.Error("the plugin is not mounted")
				}
				if changes := h.installPlan().Changes(); len(changes) > 0 {
					t.Errorf("a second install changes %s", changes[0].File.Path)
				}
				h.write(h.uninstallPlan())
				if diff := cmp.Diff(files, h.files()); diff != "" {
					t.Errorf("after uninstall (-want +got):\n%s", diff)
				}
			})
		}
	}
}

// A write renames one file at a time, and may be killed after any of them.
func TestEveryStepLeavesAHomeThatBootsAndRecovers(t *testing.T) {
	files := map[string]string{
		"profiles/web/package.json":          `{"dsh": {"profile": {"bundles": ["@deepseek-ai/dsh-base"]}}}`,
		"profiles/headless/cordis.patch.yml": "# mine\n[]\n",
	}
	for _, uninstalling := range []bool{false, true} {
		for steps, total := 0, 1; steps < total; steps++ {
			h := newMountHome(t, "0.1.0-rc.8", files)
			plan := h.installPlan()
			if uninstalling {
				h.write(plan)
				plan = h.uninstallPlan()
			}
			total = len(plan.Changes())
			for _, change := range plan.Changes()[:steps] {
				if change.Remove {
					h.check(os.Remove(change.File.Path))
				} else {
					h.check(patch.WriteFile(change.File.Path, change.After()))
				}
			}

			home := h.open()
			for _, p := range home.Profiles {
				if _, listed := pluginBundle(p); p.Status() != dsh.OK || listed && Outdated(home) {
					t.Fatalf("uninstalling=%v: after %d files, %s lists a plugin that is not whole", uninstalling, steps, p.Name)
				}
			}
			if h.write(h.installPlan()); !h.mounted() || Outdated(h.open()) {
				t.Fatalf("uninstalling=%v: after %d files, install does not recover", uninstalling, steps)
			}
		}
	}
}
