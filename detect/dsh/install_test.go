package dsh_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
)

// machine is a folder that stands for a user's files, with nothing installed.
type machine struct {
	*testing.T
	root string
}

func newMachine(t *testing.T) machine {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	m := machine{t, root}
	for name, path := range map[string]string{"HOME": "", "USERPROFILE": "", "PATH": "bin", "npm_config_cache": "cache", "DSH_HOME": "home"} {
		t.Setenv(name, m.path(path))
	}
	return m
}

func (m machine) path(path string) string { return filepath.Join(m.root, path) }

func (m machine) write(path, content string) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(m.path(path)), 0o700), os.WriteFile(m.path(path), []byte(content), 0o700)); err != nil {
		m.Fatal(err)
	}
}

func (m machine) link(path, target string) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(m.path(path)), 0o700), os.Symlink(m.path(target), m.path(path))); err != nil {
		m.Skipf("needs symlinks: %v", err)
	}
}

// install returns the launcher's folder.
func (m machine) install(prefix, version string) string {
	dir := prefix + "/node_modules/@deepseek-ai/dsh"
	m.write(dir+"/package.json", fmt.Sprintf(`{"name": "@deepseek-ai/dsh", "version": %q}`, version))
	m.write(dir+"/lib/bin.js", "")
	return dir
}

func (m machine) shim(dir, script string) {
	if runtime.GOOS == "windows" {
		m.write(dir+"/dsh.cmd", script)
	} else {
		m.write(dir+"/dsh", script)
	}
}

func (m machine) linkHome() {
	m.link("home/profiles/node_modules/@deepseek-ai/dsh", m.install("linked", oldest))
}

func (m machine) onPath(version string) {
	m.install("bin", version)
	m.shim("bin", "")
}

func TestFindsTheInstall(t *testing.T) {
	const imported = "home/settings.yaml.imported"
	for _, c := range []struct {
		name string
		want string // the release and the top folder of its install
		make func(machine)
	}{
		{"home link", oldest + " linked", func(m machine) { m.linkHome() }},
		{"link on PATH", current + " lib", func(m machine) {
			if runtime.GOOS == "windows" {
				m.Skip("npm makes no links on Windows")
			}
			m.link("bin/dsh", m.install("lib", current)+"/lib/bin.js")
		}},
		{"npm shim on Windows", current + " bin", func(m machine) { m.onPath(current) }},
		{"project shim", current + " project", func(m machine) {
			m.install("project", current)
			m.shim("project/node_modules/.bin", "")
			m.Setenv("PATH", m.path("project/node_modules/.bin"))
		}},
		{"pnpm shim", current + " global", func(m machine) {
			m.shim("bin", `exec "$basedir/node" "$basedir/../`+m.install("global/5", current)+`/lib/bin.js" "$@"`)
		}},
		{"pnpm shim on Windows", current + " global", func(m machine) {
			m.shim("bin", `node "%~dp0\..\`+strings.ReplaceAll(m.install("global/5", current), "/", `\`)+`\lib\bin.js" %*`)
		}},
		{"shim with an absolute path", current + " opt", func(m machine) {
			m.shim("bin", `node "`+m.path(m.install("opt", current))+`/lib/bin.js"`)
		}},
		{"wrapper without quotes", current + " opt", func(m machine) {
			m.shim("bin", "#!/bin/sh\nexec node "+m.path(m.install("opt", current))+"/lib/bin.js \"$@\"\n")
		}},
		{"another program named dsh", current + " none", func(m machine) { m.shim("bin", "#!/bin/sh\n") }},
		{"newest in the npx cache", "0.1.5-rc.10 cache", func(m machine) {
			m.install("cache/_npx/a", middle)
			m.install("cache/_npx/b", "0.1.5-rc.10")
			m.install("cache/_npx/c", oldest)
		}},
		{"siblings ahead of the launcher", oldest + " bin", func(m machine) {
			m.onPath("0.1.0-rc.6")
			m.write("bin/node_modules/@deepseek-ai/dsh-base/package.json", `{"version": "`+oldest+`"}`)
		}},
		{"the link names the old dsh that ran last", oldest + " linked", func(m machine) { m.linkHome(); m.onPath(middle) }},
		{"a new dsh leaves the link stale", current + " bin", func(m machine) { m.linkHome(); m.onPath(current) }},
		{"an import shows the link is stale", current + " none", func(m machine) { m.linkHome(); m.write(imported, "") }},
		{"an import shows the cache is stale", current + " none", func(m machine) { m.install("cache/_npx/a", oldest); m.write(imported, "") }},
		{"npx has run a new dsh since", importing + " cache", func(m machine) {
			m.linkHome()
			m.write(imported, "")
			m.install("cache/_npx/a", importing)
		}},
		{"dangling link", oldest + " none", func(m machine) { m.link("home/profiles/node_modules/@deepseek-ai/dsh", "gone") }},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := newMachine(t)
			c.make(m)
			home, top := open(t, dsh.Options{}), "none"
			if inside, ok := strings.CutPrefix(home.InstallDir, m.root); ok {
				top = strings.Split(filepath.ToSlash(inside), "/")[1]
			}
			if got := home.Release.Version + " " + top; got != c.want || (top == "none") != (home.Release.Source == dsh.Inferred) {
				t.Errorf("got %s (%s), want %s", got, home.Release.Source, c.want)
			}
		})
	}
}

func TestReadsTheInstalledBundles(t *testing.T) {
	m := newMachine(t)
	m.install("opt", oldest)
	m.write("opt/node_modules/@deepseek-ai/dsh-base/package.json", `{"dsh": {"bundle": {"patch": "rows.yml"}}}`)
	m.write("opt/node_modules/@deepseek-ai/dsh-base/rows.yml", "- insert: [{id: a, name: '@deepseek-ai/dsh-llm-deepseek', config: {models: [{id: m}]}}]")
	p := open(t, dsh.Options{Install: "~/opt"}).Profiles[0]
	if got := served(p); got != "deepseek-official/m" || p.Models()[0].Listed || p.Layers[0].Editable() {
		t.Errorf("serves %s, from %+v", got, p.Layers[0])
	}
}

func TestInfersTheRelease(t *testing.T) {
	for files, want := range map[string]string{
		"":                                      current,
		"settings.yaml":                         oldest,
		"profiles/node_modules/a":               oldest,
		"settings.yaml profiles/acp/cordis.yml": middle,
		"settings.yaml settings.yaml.imported":  current,
		"settings.yaml profiles/web/compatibility.json": current,
	} {
		m := newMachine(t)
		for file := range strings.FieldsSeq(files) {
			m.write("home/"+file, "")
		}
		if home := open(t, dsh.Options{}); home.Release.Version != want || !strings.Contains(home.Assumptions[0], home.Release.Clue) {
			t.Errorf("%s: got %s, assuming %q", files, home.Release.Version, home.Assumptions)
		}
	}
}

func TestGenerations(t *testing.T) {
	for version, want := range map[string]dsh.Generation{
		"0.0.1-rc.1": dsh.GenerationA, "0.1.1-rc.2": dsh.GenerationA, "0.1.2-alpha.1": dsh.GenerationB, "v0.1.6": dsh.GenerationB,
		"0.1.7-alpha.1": dsh.GenerationC, "0.2.1-alpha.2": dsh.GenerationC, "0.2.1-alpha.3": dsh.GenerationD, "1.0.0": dsh.GenerationD,
	} {
		home := open(t, dsh.Options{Home: t.TempDir(), Version: version})
		noted := strings.Contains(home.Assumptions[0], "newer than")
		if home.Release.Generation != want || noted != (version == "1.0.0") {
			t.Errorf("%s: generation %d, assuming %q", version, home.Release.Generation, home.Assumptions)
		}
	}
}

func TestHomeDir(t *testing.T) {
	m := newMachine(t)
	t.Chdir(m.root)
	for variable, want := range map[string]string{"": ".dsh", " ": ".dsh", "~": "", "~/a": "a", `~\a`: "a", "b/../c": "c"} {
		t.Setenv("DSH_HOME", variable)
		if got, err := (dsh.Options{}).HomeDir(); err != nil || got != m.path(want) {
			t.Errorf("%q: got %s, %v", variable, got, err)
		}
	}
}

func TestOptionsThatMatchNothing(t *testing.T) {
	newMachine(t)
	for _, options := range []dsh.Options{{Version: "latest"}, {Install: "~"}, {Profile: "mine"}, {Profile: "sdk", Version: oldest}} {
		if _, err := dsh.Open(options); !errors.As(err, new(*dsh.OptionError)) {
			t.Errorf("%+v: got %v", options, err)
		}
	}
	for _, options := range []dsh.Options{{Home: "~/absent"}, {Patches: []string{"absent.yml"}}} {
		if _, err := dsh.Open(options); !errors.Is(err, os.ErrNotExist) {
			t.Errorf("%+v: got %v", options, err)
		}
	}
}

func TestARowForAMissingPackageStopsAnOldDsh(t *testing.T) {
	m := newMachine(t)
	options := dsh.Options{Install: m.path(m.install("old", oldest))}
	m.write("home/cordis.patch.yml", "- insert: [{id: a, name: '@team/plugin/sub'}, {id: b, name: gone, disabled: true}, {id: c, name: ./local.js}]\n")
	if got := open(t, options).Profiles[0].Status(); got != dsh.BootFailed {
		t.Errorf("without the package: %s", got)
	}
	m.write("home/profiles/web/node_modules/@team/plugin/package.json", "{}")
	if got := open(t, options).Profiles[0].Status(); got != dsh.OK {
		t.Errorf("with the package: %s", got)
	}
}

func TestAnInstallIsReadByWhatItHolds(t *testing.T) {
	const modules = "x/node_modules/"
	for _, c := range []struct {
		adapter, row string
		want         dsh.Generation
	}{
		{"0.1.6-alpha.2", "dsh-settings", dsh.GenerationC},
		{"0.1.7-alpha.1", "dsh-settings-file", dsh.GenerationB},
		{"0.2.2-rc.5", "dsh-settings", dsh.GenerationD},
	} {
		m := newMachine(t)
		options := dsh.Options{Install: m.path(m.install("x", "0.1.0-rc.6"))}
		m.write(modules+"@deepseek-ai/dsh-llm-pi-ai/package.json", fmt.Sprintf(`{"version": %q}`, c.adapter))
		m.write(modules+"@deepseek-ai/dsh-base/package.json", `{"version": "0.1.0-rc.6", "dsh": {"bundle": {"patch": "cordis.patch.yml"}}}`)
		m.write(modules+"@deepseek-ai/dsh-base/cordis.patch.yml", "# not @deepseek-ai/dsh-settings-file\n- insert:\n  - {id: settings, name: '@deepseek-ai/"+c.row+"'}\n"+
			"  - {id: llm-pi-ai, name: '@deepseek-ai/dsh-llm-pi-ai', config: {providers: {zed: {}}}}\n")
		// A pi-ai whose JavaScript is laid out in a new way still has its data files.
		m.write(modules+"@earendil-works/pi-ai/package.json", `{"version": "1.12.0"}`)
		m.write(modules+"@earendil-works/pi-ai/dist/providers/data/zed.json",
			`{"openai-completions": {"chat:z1": {"type": "chat", "id": "z1", "api": "openai-completions", "baseUrl": "https://zed.example", "input": ["text", "image"]}}}`)

		home := open(t, options)
		if models := home.Profiles[0].Models(); home.Release.Version != c.adapter || home.Release.Generation != c.want || len(models) != 1 || !models[0].TakesImages() {
			t.Errorf("%v: read as %+v, with %d models", c, home.Release, len(models))
		}
	}
}
