package dsh_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

// These rules belong to releases that the oracle does not run. They follow upstream's source.

const (
	settingsFile = "-- settings.yaml --\n"
	webPatch     = "-- profiles/web/cordis.patch.yml --\n"
	homePatch    = "-- cordis.patch.yml --\n"
	endpoint     = "api: openai-completions, baseURL: 'http://h'"
	noDeepSeek   = "- {id: llm-deepseek, disabled: true}\n- {id: llm-deepseek-account, disabled: true}\n"
)

func route(name, models string) string {
	return fmt.Sprintf("%s: {%s, models: [%s]}", name, endpoint, models)
}

func piAISection(routes ...string) string {
	return "llm-pi-ai: {providers: {" + strings.Join(routes, ", ") + "}}\n"
}

func piAIRow(routes ...string) string {
	return "- {id: llm-pi-ai, config: {providers: {" + strings.Join(routes, ", ") + "}}}\n"
}

func providerRow(id, name, models string) string {
	return fmt.Sprintf("- insert: [{id: %s, name: '@deepseek-ai/dsh-llm-pi-ai/provider', config: {provider: %s, %s, models: [%s]}}]\n", id, name, endpoint, models)
}

func withBundle(manifest, rows string) string {
	return `-- profiles/web/package.json --
{"dsh": {"profile": {"bundles": ["@deepseek-ai/dsh-base", "extra"]}}}
-- profiles/web/node_modules/extra/package.json --
{"name": "extra", "version": "1.0.0", ` + manifest + "}\n-- profiles/web/node_modules/extra/rows.yml --\n" + rows
}

// names lists models, with a plus for those that take images.
func names(models []*dsh.Model) string {
	var all []string
	for _, m := range models {
		name := m.Name()
		if m.TakesImages() {
			name += "+"
		}
		all = append(all, name)
	}
	return strings.Join(all, " ")
}

func served(p *dsh.Profile) string { return names(p.Models()) }

func losses(faults []*dsh.Fault) string {
	var all []string
	for _, fault := range faults {
		all = append(all, [...]string{"model", "route", "section", "bundle", "boot"}[fault.Loss])
	}
	return strings.Join(all, " ")
}

func TestRulesByRelease(t *testing.T) {
	const (
		rows        = webPatch + noDeepSeek
		bundle      = `"dsh": {"bundle": {"patch": "rows.yml"}}`
		accountOnly = webPatch + "- {id: llm-deepseek, disabled: true}\n- id: llm-deepseek-account\n  config: "
		group       = "- insert: [{id: g, name: group, group: true, config: []}]\n- {id: llm-pi-ai, disabled: true}\n" +
			"- {id: g, config: [{id: inner, name: '@deepseek-ai/dsh-llm-pi-ai'}]}\n- {id: inner, config: {providers: {a: {" + endpoint + ", models: [{id: m}]}}}}\n"
	)
	good, twice := route("a", "{id: m}"), route("b", "{id: m}, {id: m}, {id: n}")
	for _, c := range []struct{ name, release, home, served, losses string }{
		{"hard-coded text", "0.1.0-rc.7", settingsFile + "llm-deepseek: {models: [{id: m, inputModalities: [image]}]}", "deepseek-official/m", ""},
		{"built-in vision", "0.1.1-rc.2", "", "deepseek-official/deepseek-v4-flash deepseek-official/deepseek-v4-pro deepseek-official/deepseek-v4-flash-vision-exp+", ""},
		{"a list inherits nothing", middle, settingsFile + "llm-deepseek: {models: [{id: deepseek-flash}]}", "deepseek-official/deepseek-flash", ""},
		{"image limits on a text model", importing, accountOnly + "{models: [{id: m, imageMaxBytes: 1}]}", "", "section"},

		{"a bad model takes the section", oldest, rows + settingsFile + piAISection(good, twice), "", "section"},
		{"a bad model is lost alone", middle, rows + settingsFile + piAISection(good, twice), "a/m b/n", "model"},
		{"a bad route is lost alone", current, rows + piAIRow(good, "b: {}"), "a/m", "route"},
		{"a patch's fault counts once", middle, rows + piAIRow(twice) + settingsFile + piAISection(good), "b/n a/m", "model"},
		{"settings mend a patch's model", middle, rows + piAIRow(twice) + settingsFile + piAISection("b: {models: [{id: m}]}"), "b/m", ""},
		{"a bad type stops the boot", middle, rows + piAIRow(good, route("b", "{id: m, input: image}")), "", "boot"},
		{"a bad type loses the row", importing, rows + piAIRow(good, route("b", "{id: m, input: image}")), "", "section"},
		{"a header beyond Latin-1", current, rows + piAIRow(good, "openai: {headers: {X-Title: 我的}}"), "", "section"},
		{"an empty maxTokens fails one model", oldest, rows + piAIRow(route("a", "{id: m, maxTokens: }, {id: n}")), "a/n", "model"},
		{"a broken patch", current, webPatch + "# nothing\n", "", "boot"},

		{"settings are no layer", importing, rows + settingsFile + piAISection(good), "", ""},
		{"broken settings stop nothing", importing, rows + piAIRow(good) + settingsFile + "a: [", "a/m", ""},
		{"the home patch outranks", current, rows + piAIRow(good) + homePatch + piAIRow(route("b", "{id: n}")), "b/n", ""},

		{"a provider row adds a route", current, rows + piAIRow(good) + providerRow("p", "b", "{id: n, input: [image]}"), "a/m b/n+", ""},
		{"the last provider row wins whole", current, rows + piAIRow(good) + providerRow("p", "a", "{id: n}") + providerRow("q", "a", "{id: o}"), "a/o", ""},
		{"a bad provider row is lost alone", current, rows + piAIRow(good) + providerRow("p", "b", "{id: 1}"), "a/m", "section"},
		{"a provider row needs the adapter", current, rows + "- {id: llm-pi-ai, disabled: true}\n" + providerRow("p", "b", "{id: n}"), "", ""},
		{"one id twice", current, rows + providerRow("p", "a", "{id: m}") + providerRow("p", "b", "{id: n}"), "b/n", ""},
		{"a group's new rows are out of reach", importing, rows + group, "", ""},
		{"a group's new rows are in reach", current, rows + group, "a/m", ""},

		{"the account route takes a list", importing, accountOnly + "{models: [{id: m, inputModalities: [image]}]}", "deepseek-account/m+", ""},
		{"the account route refuses a list", current, accountOnly + "{models: [{id: m}]}", "", "section"},
		{
			"the account route takes overrides", current, accountOnly + "{modelOverrides: {deepseek-flash: {inputModalities: []}, deepseek-v4-pro: {inputModalities: [image]}}}",
			"deepseek-account/deepseek-flash+ deepseek-account/deepseek-v4-pro+", "",
		},

		{"a bundle adds rows", current, rows + withBundle(bundle, piAIRow(good)), "a/m", ""},
		{"a list of bundle patches", current, rows + withBundle(`"dsh": {"bundle": {"patch": ["rows.yml"]}}`, piAIRow(good)), "a/m", ""},
		{"a bad bundle stops the boot", middle, rows + withBundle(bundle, ""), "", "boot"},
		{"a bad bundle is skipped", importing, rows + piAIRow(good) + withBundle(bundle, ""), "a/m", "bundle"},
		{"no gate yet", middle, rows + withBundle(bundle+`, "peerDependencies": {"@deepseek-ai/dsh": "^9"}`, piAIRow(good)), "a/m", ""},
		{"a gated bundle is skipped", importing, rows + withBundle(bundle+`, "peerDependencies": {"@deepseek-ai/dsh": "^9"}`, piAIRow(good)), "", "bundle"},
		{
			"an exempt bundle loads", current,
			rows + withBundle(bundle+`, "engines": {"dsh": "^9"}`, piAIRow(good)) + "-- profiles/web/compatibility.json --\n" + `{"extra@1.0.0": ["` + current + `"]}`, "a/m", "",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := open(t, dsh.Options{Home: writeHome(t, c.home), Version: c.release}).Profiles[0]
			if served(p) != c.served || losses(p.Faults) != c.losses {
				t.Errorf("serves %q and loses %q; want %q and %q", served(p), losses(p.Faults), c.served, c.losses)
			}
		})
	}
}

func TestPendingImport(t *testing.T) {
	good := route("a", "{id: m}")
	for _, c := range []struct{ name, home, routes, reason string }{
		{"merges routes", webPatch + piAIRow(good) + settingsFile + piAISection(route("b", "{id: n}")), "a/m b/n", ""},
		{"replaces a list", webPatch + piAIRow(good) + settingsFile + piAISection("a: {models: [{id: n, input: [image]}]}"), "a/n+", ""},
		{"is strict", settingsFile + piAISection(good, route("b", "{id: m}, {id: m}")), "", "twice"},
		{"takes no stray key", settingsFile + "llm-pi-ai: {providers: {" + good + "}, b: {}}", "", "only `providers`"},
		{"loses to the home patch", homePatch + piAIRow(good) + settingsFile + piAISection(good), "", "outranks"},
		{"needs a row that loads", webPatch + "- {id: llm-pi-ai, config: 1}\n" + settingsFile + piAISection(good), "", "does not load"},
		{"needs a row with the section's id", webPatch + "- {id: llm-pi-ai, disabled: true}\n- insert: [{id: mine, name: '@deepseek-ai/dsh-llm-pi-ai'}]\n" + settingsFile + piAISection(good), "", "no running row"},
		{"needs valid syntax", settingsFile + "a:\n\tb: 1", "", "tab"},
	} {
		t.Run(c.name, func(t *testing.T) {
			pending := open(t, dsh.Options{Home: writeHome(t, c.home), Version: importing}).Profiles[0].Import
			var models []*dsh.Model
			for _, route := range pending.Routes {
				models = append(models, route.Models...)
			}
			var reasons []string
			for _, fault := range pending.Faults {
				reasons = append(reasons, fault.Reason)
			}
			reason := strings.Join(reasons, "; ")
			if names(models) != c.routes || !strings.Contains(reason, c.reason) || c.reason == "" && reason != "" {
				t.Errorf("imports %q, and rejects with %q", names(models), reason)
			}
		})
	}
}

func TestLocksAndReloads(t *testing.T) {
	const live = "-- profiles/web/package.json --\n" + `{"dsh": {"profile": {"patchReload": "live"}}}`
	for _, c := range []struct {
		release, profile, home, lock string
		reloads                      bool
	}{
		{oldest, "headless", "", "cordis.patch.yml.lock", true},
		{middle, "web", "", "cordis.patch.yml.lock", false},
		{middle, "web", live, "cordis.patch.yml.lock", true},
		{importing, "web", "", "package.json.lock", true},
		{current, "headless", "", "package.json.lock", false},
		{current, "web", webPatch + "- insert: [{id: hmr, name: hmr, disabled: true}]", "package.json.lock", false},
	} {
		p := open(t, dsh.Options{Home: writeHome(t, c.home), Version: c.release, Profile: c.profile}).Profiles[0]
		if p.Patch.File.Lock != filepath.Join(p.Dir, c.lock) || p.ReloadsPatches() != c.reloads {
			t.Errorf("%s %s: lock %s, reloads %v", c.release, c.profile, p.Patch.File.Lock, p.ReloadsPatches())
		}
	}
}

func TestDeepSeekEndpointAndListing(t *testing.T) {
	for _, c := range []struct {
		release, variable, config, url string
		listsLive                      bool
	}{
		{oldest, "", "{}", "https://api.deepseek.com", false},
		{importing, "", "{}", "https://api.deepseek.com/anthropic", false},
		{current, "", "{}", "https://api.deepseek.com/anthropic", true},
		{current, "", "{models: [{id: m}]}", "https://api.deepseek.com/anthropic", false},
		{current, "http://env", "{}", "http://env", false},
		{current, "http://env", "{baseURL: 'https://api.deepseek.com.example'}", "https://api.deepseek.com.example", false},
		{current, "", "{baseURL: !!js pick()}", "", false},
	} {
		t.Setenv("DEEPSEEK_BASE_URL", c.variable)
		home := writeHome(t, webPatch+"- {id: llm-deepseek, config: "+c.config+"}")
		route := open(t, dsh.Options{Home: home, Version: c.release}).Profiles[0].Route("deepseek-official")
		if route.Models[0].BaseURL != c.url || route.ListsLive != c.listsLive {
			t.Errorf("%+v: got %s, %v", c, route.Models[0].BaseURL, route.ListsLive)
		}
	}
}

func TestListsProfiles(t *testing.T) {
	// The desktop app's bundles are in an archive, out of reach.
	dir := writeHome(t, `-- profiles/desktop/package.json --
{"dsh": {"profile": {"bundles": ["@deepseek-ai/dsh-base", "@deepseek-ai/dsh-desktop-app"]}}}
-- profiles/desktop/cordis.patch.yml --
`+noDeepSeek+piAIRow(route("a", "{id: m}"))+`-- profiles/web/cordis.yml --
-- profiles/notes/a --
-- profiles/node_modules/package.json --
-- profiles/.web.staging-1/package.json --
`)
	home := open(t, dsh.Options{Home: dir, Version: current, Profile: "desktop"})
	others, err := home.OtherProfiles()
	if desktop := home.Profiles[0]; served(desktop) != "a/m" || desktop.Status() != dsh.OK {
		t.Errorf("desktop is %s, and serves %s", desktop.Status(), served(desktop))
	}
	if err != nil || len(others) != 1 || others[0].Name != "web" {
		t.Errorf("the others are %v, %v", others, err)
	}
}

func TestOverlaysApplyLastAndInOrder(t *testing.T) {
	dir := writeHome(t, homePatch+noDeepSeek+piAIRow(route("a", "{id: m}"))+"-- 1.yml --\n"+piAIRow(route("b", "{id: m}"))+"-- 2.yml --\n"+piAIRow(route("c", "{id: m}")))
	home := open(t, dsh.Options{Home: dir, Version: current, Patches: []string{filepath.Join(dir, "2.yml"), filepath.Join(dir, "1.yml")}})
	if p := home.Profiles[0]; served(p) != "b/m" || home.LayerOf(p.Models()[0].Span).Kind != dsh.OverlayLayer {
		t.Errorf("serves %s", served(p))
	}
}

func TestExpressionsAreNeverGuessed(t *testing.T) {
	dir := writeHome(t, webPatch+noDeepSeek+piAIRow(route("a", "{id: m, input: !!js pick()}"), "b: !!js pick()")+
		"- {id: settings, config: {path: !!js \"dshHomePath('my', 's.yml')\"}}\n-- my/s.yml --\n"+piAISection(route("c", "{id: n}")))
	p := open(t, dsh.Options{Home: dir, Version: oldest}).Profiles[0]
	if served(p) != "a/m c/n" || p.Models()[0].Origin != dsh.Computed || len(p.Opaque) != 1 || p.Status() != dsh.OK {
		t.Errorf("%s, serves %s, with %d opaque values", p.Status(), served(p), len(p.Opaque))
	}
}

func TestPreviewLeavesTheHomeAsItWas(t *testing.T) {
	home := open(t, dsh.Options{Home: writeHome(t, webPatch+noDeepSeek+piAIRow(route("a", "{id: m}"))), Version: current})
	var plan patch.Plan
	plan.Add(patch.Fix{Edits: []patch.Edit{home.Profiles[0].Models()[0].Entry.Set("input", yamldoc.Strings(dsh.Image), "id")}})
	after, err := home.Preview(&plan)
	if err != nil || served(after.Profiles[0]) != "a/m+" || served(home.Profiles[0]) != "a/m" {
		t.Errorf("serves %s, then %s: %v", served(home.Profiles[0]), served(after.Profiles[0]), err)
	}
}

func TestSelect(t *testing.T) {
	dir := writeHome(t, settingsFile+"agent-default-model: {provider: deepseek-official, model: chosen}\n"+
		piAISection(route("a", "{id: m}, {id: b/n}, {id: org/eye}"), route("b", "{id: m}, {id: n}")))
	home := open(t, dsh.Options{Home: dir, Version: oldest})
	for selectors, want := range map[string]string{
		"a/m": "a/m", "m": "a/m b/m", "b/* n": "b/m b/n", "b/n": "b/n", "a/b/n": "a/b/n", "org/eye": "a/org/eye",
		"chosen": "deepseek-official/chosen", "deepseek-official/new": "deepseek-official/new",
		"chosen deepseek-official/chosen": "deepseek-official/chosen",
		"EYE":                             `dsh serves no model "EYE"; similar ones are a/org/eye`, "a/new": "dsh serves no model \"a/new\"; `dsh-vision doctor` lists the ones it does",
	} {
		models, err := home.Select(strings.Fields(selectors)...)
		got := names(models)
		if failure, ok := errors.AsType[*dsh.OptionError](err); ok {
			got = failure.Reason
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", selectors, got, want)
		}
	}
}
