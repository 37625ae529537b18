package catalog

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// piPackage lays out a pi-ai package with the route acme-cn, and a provider
// "opt-in" that has data but is not built in.
func piPackage(version, models string) fstest.MapFS {
	pkg := fstest.MapFS{}
	for name, text := range map[string]string{
		"package.json": `{"version": "` + version + `"}`,
		"dist/providers/all.js": `import { acmeCnProvider } from "./acme-cn.js";
import { optInProvider } from "./opt-in.js";
export { optInProvider };
export function builtinProviders() {
    return [
        acmeCnProvider(),
    ];
}`,
		"dist/providers/acme-cn.js":        "createProvider({\n        baseUrl: \"https://acme.test/v1\",\n})",
		"dist/providers/data/acme-cn.json": models,
		"dist/providers/data/opt-in.json":  models,
	} {
		pkg[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return pkg
}

func mustOpen(t *testing.T, pkg fstest.MapFS) *Providers {
	t.Helper()
	providers, err := openInstall(pkg)
	if err != nil {
		t.Fatal(err)
	}
	return providers
}

func TestInstalledLayouts(t *testing.T) {
	want := Route{BaseURL: "https://acme.test/v1", Models: []Model{
		{ID: "z", API: "one", BaseURL: "https://z.test", Input: []string{"text", "image"}, Headers: map[string]string{"X-App": "pi"}},
		{ID: "a", API: "two", Input: []string{"text"}},
	}}
	const z = `"id": "z", "api": "one", "baseUrl": "https://z.test", "input": ["text", "image"], "headers": {"X-App": "pi"}`
	const a = `"id": "a", "api": "two", "input": ["text"]`
	for layout, models := range map[string]string{
		"keyed by id": `{"one": {"z": {` + z + `}}, "two": {"a": {` + a + `}}}`,
		"keyed by type": `{"one": {"chat:z": {` + z + `, "type": "chat"}, "image:z": {"id": "z", "type": "image"}},
			"two": {"chat:a": {"type": "chat", ` + a + `}}}`,
		"repeated id": `{"old": {"z": {"id": "z"}}, "two": {"a": {` + a + `}}, "one": {"z": {` + z + `}}}`,
	} {
		got, ok := mustOpen(t, piPackage("1.0.0", models)).Route("acme-cn")
		if diff := cmp.Diff(want, got); !ok || diff != "" {
			t.Errorf("%s: found %v (-want +got):\n%s", layout, ok, diff)
		}
	}
}

func TestInstalledKnowsOnlyBuiltinRoutes(t *testing.T) {
	providers := mustOpen(t, piPackage("1.0.0", `{"api": {"m": {"id": "m"}}}`))
	for _, name := range []string{"opt-in", "Acme-CN", "acmecn", "acme", "", "../data/acme-cn", "all"} {
		if _, ok := providers.Route(name); ok {
			t.Errorf("%q is a route", name)
		}
	}
	if got := providers.Names(); !slices.Equal(got, []string{"acme-cn"}) {
		t.Errorf("Names() = %q", got)
	}
}

func TestInstalledFollowsBaseURLConstant(t *testing.T) {
	const definition = `const ACME_URL = "https://constant.test";`
	for _, header := range []string{definition, `import { other } from "./a.js";` + "\n" + `import { ACME_URL, more } from "./urls.js";`} {
		pkg := piPackage("1.0.0", "{}")
		pkg["dist/providers/acme-cn.js"].Data = []byte(header + "\ncreateProvider({\n        baseUrl: ACME_URL,\n})")
		if header != definition {
			pkg["dist/providers/urls.js"] = &fstest.MapFile{Data: []byte("export " + definition)}
		}
		if route, _ := mustOpen(t, pkg).Route("acme-cn"); route.BaseURL != "https://constant.test" {
			t.Errorf("after %q: BaseURL = %q", header, route.BaseURL)
		}
	}
}

func TestInstalledRejectsOtherDirectories(t *testing.T) {
	for _, missing := range []string{"package.json", "dist/providers/data"} {
		dir := t.TempDir()
		if err := os.CopyFS(dir, piPackage("1.0.0", "{}")); err != nil {
			t.Fatal(err)
		}
		if err := os.RemoveAll(filepath.Join(dir, missing)); err != nil {
			t.Fatal(err)
		}
		if _, err := Installed(dir); err == nil || !strings.Contains(err.Error(), missing) {
			t.Errorf("without %s: error = %v", missing, err)
		}
	}
}

func TestSnapshotPicksNearestRelease(t *testing.T) {
	newest := Snapshot("999.0.0").Version()
	if !strings.HasPrefix(newest, "1.") {
		t.Errorf("the newest snapshot is %s", newest)
	}
	for asked, want := range map[string]string{
		"0.74.0": "0.82.1", "0.82.1": "0.82.1", "0.84.2": "0.84.4", "0.85.9": "0.85.1", "0.86.0": "0.87.1",
		"1.1.0": newest, "": newest, "next": newest,
	} {
		if got := Snapshot(asked).Version(); got != want {
			t.Errorf("Snapshot(%q) is %s, want %s", asked, got, want)
		}
	}
}

func TestSnapshotRoutes(t *testing.T) {
	providers := Snapshot("0.82.1")
	model := Model{API: "openai-completions", BaseURL: "https://api.deepseek.com", Input: []string{"text"}}
	flash, pro := model, model
	flash.ID, pro.ID = "deepseek-v4-flash", "deepseek-v4-pro"
	got, _ := providers.Route("deepseek")
	if diff := cmp.Diff(Route{BaseURL: model.BaseURL, Models: []Model{flash, pro}}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	for _, name := range []string{"azure", "deep", "", "deepseek\thttps://api.deepseek.com\n"} {
		if _, ok := providers.Route(name); ok {
			t.Errorf("%q is a route", name)
		}
	}
	for _, version := range []string{"0.82.1", "0.84.4", "0.85.1", "0.87.1", ""} {
		if version = Snapshot(version).Version(); !counted(version) {
			t.Errorf("the snapshot of %s is not among the sources of evidence", version)
		}
	}
}

// realPiAI is the pi-ai package in PI_AI_DIR, or that of the dsh in DSH_INSTALL.
func realPiAI(tb testing.TB) string {
	if dir := os.Getenv("PI_AI_DIR"); dir != "" {
		return dir
	}
	install := os.Getenv("DSH_INSTALL")
	if install == "" {
		tb.Skip("neither PI_AI_DIR nor DSH_INSTALL is set")
	}
	return filepath.Join(install, "node_modules", "@earendil-works", "pi-ai")
}

// TestAgreesWithRealPiAI asks pi-ai itself, through the calls that dsh makes.
func TestAgreesWithRealPiAI(t *testing.T) {
	dir := realPiAI(t)
	node := exec.Command("node", "--input-type=module", "--eval", `
		import { builtinProviders, getBuiltinModels } from "./dist/providers/all.js";
		const routes = builtinProviders().map((p) => [p.id, { baseUrl: p.baseUrl, models: getBuiltinModels(p.id) }]);
		console.log(JSON.stringify(Object.fromEntries(routes)));`)
	node.Dir, node.Stderr = dir, t.Output()
	out, err := node.Output()
	if err != nil {
		t.Fatal(err)
	}
	var want map[string]Route
	if err := json.Unmarshal(out, &want); err != nil || len(want) == 0 {
		t.Fatalf("%d routes: %v", len(want), err)
	}
	installed, err := Installed(dir)
	if err != nil {
		t.Fatal(err)
	}
	catalogs := []*Providers{installed}
	if snapshot := Snapshot(installed.Version()); snapshot.Version() == installed.Version() {
		catalogs = append(catalogs, snapshot)
	}
	for _, providers := range catalogs {
		for _, name := range providers.Names() {
			if _, ok := want[name]; !ok {
				t.Errorf("%T: pi-ai has no route %s", providers.store, name)
			}
		}
		for name, route := range want {
			got, _ := providers.Route(name)
			if diff := cmp.Diff(route, got, cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("%T: %s (-pi-ai +got):\n%s", providers.store, name, diff)
			}
		}
	}
}
