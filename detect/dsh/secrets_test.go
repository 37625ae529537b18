package dsh_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/patch"
)

// openSettings resolves a home that has only the given settings.yaml.
func openSettings(t testing.TB, settings string) *dsh.Profile {
	t.Helper()
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, "settings.yaml"), []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	return open(t, dsh.Options{Home: home, Version: oldest}).Profiles[0]
}

// inRoute puts lines inside a pi-ai route. A leading `##` stands for a `#` at the margin.
func inRoute(lines string) string {
	lines = strings.ReplaceAll(strings.ReplaceAll("\n"+lines, "\n", "\n      "), "\n      ##", "\n#")
	return "llm-pi-ai:\n  providers:\n    acme:\n      api: openai-completions" + lines + "\n      models:\n        - id: m\n"
}

func assertHidden(t *testing.T, settings string, parts ...string) {
	t.Helper()
	p := openSettings(t, settings)
	shown := string(p.Settings.File.Masked())
	if len(shown) != len(settings) || strings.Count(shown, "\n") != strings.Count(settings, "\n") {
		t.Fatalf("masking moved bytes:\n%s", shown)
	}
	for _, fault := range p.Faults {
		shown += "\n" + fault.Reason
	}
	for _, part := range parts {
		if strings.Contains(shown, part) {
			t.Errorf("%s shows in:\n%s", part, shown)
		}
	}
}

// The secret here looks like any word, so only its place can give it away.
func TestSecretsAreHiddenByTheirPlace(t *testing.T) {
	for _, lines := range []string{
		"apiKeyEnv: SECRET", `apiKeyEnv: "SECRET"`, "apiKeyEnv:\n  SECRET", "apiKeyEnv: [SECRET]", "apiKeyEnv: {SECRET}", "apiKeyEnv:SECRET",
		"apiKeyEnv：SECRET", "apiKeyEnv SECRET", "apiKeyEnv=SECRET", "apiKey: SECRET", "api_key: 'SECRET'", "token: SECRET", "accessTokens: [SECRET]",
		"password: !SECRET", "password: !SECRET pw", "headers:\nappid: SECRET", "password: &SECRET", "password: *SECRET", "password: #SECRET", "password: a #SECRET", "密钥: SECRET",
		"apiKey: !!js \"'SECRET'\"", "apiKey: !!js process.env.A || 'SECRET'",

		"headers:\n  Team: SECRET", "headers:\n  id: SECRET", "headers:\n  models: SECRET", "headers: {Team: SECRET}", "headers: {Team:SECRET}",
		`headers: {"Team":"SECRET"}`, "headers:\n  {\n    Team: a,\n    name: SECRET\n  }", "headers:\n  - name: SECRET", "headers:\n- Team: SECRET",
		"headers:\n- name: SECRET", "headers:\n  Team:SECRET", "headers:\n  SECRET:a", "headers: Team SECRET", "headers:\n  Team: |\n    a\n    SECRET=\n",
		"headers:\n  Team: >-\n    SECRET", "headers:\n  Team: \"a\n    SECRET\"", "headers:\n  Team: a # SECRET", "headers:\nAuthorization: Basic SECRET",
		"X-Team: SECRET", "headers:\nMy-Team: SECRET", "name: &k SECRET\nheaders: {Team: *k}", "common: &h\n  Team: SECRET\nheaders: *h", "common: &h {Team: SECRET}\nheaders:\n  <<: *h",

		"# apiKeyEnv: SECRET", "#apiKey:SECRET", "# old key: SECRET from the lab", "# 密钥：旧的 SECRET", "# webhook: https://h/SECRET", "# apiKey: SECRET # the old one", "# 密钥：SECRET", "# export MY_KEY=SECRET",
		"# headers:\n#   Team: SECRET", "##  headers:\n##    Team: a\n##\n##    Other: SECRET", "headers:\n  Team: a\n  # Other: SECRET",
		"headers:\n  Team: a\n## Other: SECRET", "# headers: {Team: a, Other: SECRET}", "# {api: x, headers: {Team: SECRET}}", "# apiKey: |\n#   SECRET",
		`# "headers": {` + "\n" + `#   "Team": "SECRET"`, "# Authorization: Basic SECRET for the lab", "# curl -H 'Team: SECRET'", "# Bearer SECRET",
		"displayName: a # apiKey: SECRET", "# headers:\n  # Team: SECRET",

		"baseURL: https://me:SECRET@h/v1", "baseURL: https://SECRET@h", "baseURL: https://me:a,b/c#SECRET@h", "baseURL: https://h/v1?k=SECRET",
		"baseURL: https://h/v1?a=1&b=SECRET", "baseURL: https://h/v1?SECRET", "baseURL: https://h/v1#k=SECRET", "baseURL: h/v1?k=SECRET",
		`baseURL: "https:\/\/me:SECRET@h"`, "baseURL: \"https://h/v1?k=a\\\n  SECRET\"", "proxy: me:SECRET@h.example:8080", "# https://me:SECRET@h",

		"env:\n  ANY: SECRET", "env: [ANY=SECRET]", "common: &e {ANY: SECRET}\nenv: *e", "args: [--api-key, SECRET]", "args:\n  - --token=SECRET",
		"args: [-H, 'Team: SECRET']", "command: run --password SECRET", "note: |\n  headers: Team SECRET\n  and more", "command: MY_TOKEN=SECRET run", "auth: {user: me, value: SECRET}",
	} {
		settings := inRoute(strings.ReplaceAll(lines, "SECRET", "swordfish"))
		t.Run(lines, func(t *testing.T) {
			assertHidden(t, settings, "swordfish")
			assertHidden(t, "\ufeff"+strings.ReplaceAll(settings, "\n", "\r\n"), "swordfish")
			assertHidden(t, settings+"broken: [\n", "swordfish")
			assertHidden(t, "# mine\r"+strings.ReplaceAll(settings, "\n", "\r"), "swordfish")
			assertHidden(t, "\xff\xfe"+strings.Join(strings.Split(settings, ""), "\x00"), "s\x00w\x00o\x00r\x00d")
		})
	}
}

func TestTokensAreHiddenAnywhere(t *testing.T) {
	for _, token := range []string{
		"sk-1234", "sk-or-v1-0f3a9c1d2b4e5f60718293a4", "0f3a9c1d2b4e5f60718293a4b5c6d7e8", "AIzaSy-A_bc-De_fG-hi_Jk-Lm_no-Pq_rS-tuv",
		"hf_QwErTyUiOpAsDfGhJkLzXcVbNmQwErTy", "ms-1b4e28ba-2fa1-11d2-883f-0016d3cca427", "eyJhbGciOiJIUzI1NiJ9", "A1B2C3D4E5F6G7H8",
	} {
		for _, lines := range []string{"displayName: TOKEN", "apiKeyEnv: TOKEN", "TOKEN: a", "# 旧的TOKEN，勿用", "baseURL: https://h/TOKEN/v1", "TOKEN", "modelOverrides: {TOKEN: 1}"} {
			assertHidden(t, inRoute(strings.ReplaceAll(lines, "TOKEN", token)), token[3:])
		}
		assertHidden(t, "llm-pi-ai: {providers: {"+token+": {}}}", token[3:])
	}
	const pasted = "sk-0f3a9c1d2b4e5f60718293a4"
	assertHidden(t, inRoute("baseURL: http://h")+"        - id: "+pasted+"\n        - id: "+pasted+"\n", pasted[3:])
	assertHidden(t, `{"a":{"headers":{"Team":"swordfish"},"apiKeyEnv":"marlin","u":"https://h?k=tuna"}}`, "swordfish", "marlin", "tuna")
	assertHidden(t, `{"a":{"id":"m","headers":{"Team":"swordfish"},"apiKeyEnv":"marlin"}`, "swordfish", "marlin")
	assertHidden(t, inRoute("apiKeyEnv: 123456\nkeyEnv: HUNTER2\napiKeyEnv2: A # was abc123"), "123456", "HUNTER2", "abc123")
}

func TestOrdinaryConfigIsShownUnchanged(t *testing.T) {
	for _, lines := range []string{
		"apiKeyEnv: ACME_API_KEY", "apiKeyEnv: QWEN35PLUS_API_KEY # set in .env", "apiKeyEnv: acme_api_key", `apiKeyEnv: "HF_TOKEN"`, "# apiKeyEnv: OLD_KEY",
		"apiKeyEnv: A_KEY\n# baseURL: http://h/v1\n# note: slow at night", "headers: {}\n# displayName: Lab", "apiKey: ''",
		"baseURL: https://auth.example:8443/v1", "baseURL: https://h/openai?api-version=2024-10-01-preview", "baseURL: http://[::1]:8000/v1",
		"# Get a key: https://example.com/console/keys", "# API key: ask the lab for one", "# 密钥：请在控制台申请", "# uses Bearer auth", "# does it see images?",
		"# see https://example.com/docs#models and https://example.com/@scope/pkg", "# by me@example.com", "# max tokens: 8192",
		"defaultMaxTokens: 8k\ntokenLimit: 4096\nauthor: me\nkeywords: [a]\nhotkey: ctrl+k\nmaxBase64ImageBytes: 1",
		"compat: {maxTokensField: max_completion_tokens, requiresReasoningContentOnAssistantMessages: true, allowEmptySignature: true}",
		"modelOverrides:\n  monkey-chat: {input: [text, image]}\n  x-ai/grok-4: {name: Grok}", "displayName: Qwen3-VL-235B-A22B-Instruct 通义",
		"list:\n  - id: 1b4e28ba-2fa1-11d2-883f-0016d3cca427\n  - id: qwen3:8b@q4_k_m\n  - id: '@cf/meta/llama-3.2-11b'\n  - {id: Qwen3VL235BA22BInstruct, name: a}",
		"command: npx\nargs: [-y, '@scope/server@1.2.3', --port, 80]\nenv: {DSH_HOME: /srv/dsh}",
	} {
		settings := inRoute(lines) + "    my-key-proxy:\n      baseURL: http://h/v1\n      # input: [text]\n      models: [{id: m}] # the only one\n"
		if p := openSettings(t, settings); p.Settings.Broken != nil {
			t.Errorf("%v in:\n%s", p.Settings.Broken, settings)
		} else if shown := string(p.Settings.File.Masked()); shown != settings {
			t.Errorf("changed:\n%s", shown)
		}
	}
}

func TestBrokenFileKeepsItsShape(t *testing.T) {
	settings := inRoute("apiKeyEnv: ACME_KEY\nbaseURL: http://h") + "         input: [text, image]\n"
	want := strings.Replace(settings, "http://h", "********", 1)
	if got := string(openSettings(t, settings).Settings.File.Masked()); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestDiffHidesSecretsOnBothSides(t *testing.T) {
	f := openSettings(t, inRoute("headers: {Team: swordfish}")).Settings.File
	at := bytes.Index(f.Data, []byte("swordfish"))
	var plan patch.Plan
	plan.Add(patch.Fix{Edits: []patch.Edit{{Span: f.Span(at, at), Text: "marlin, Other: "}}})
	if diff := plan.Diff(); !strings.Contains(diff, "+      headers: {Team: ******, Other: *********}") || strings.Contains(diff, "swordfish") {
		t.Error(diff)
	}
}

func FuzzMaskKeepsTheLayout(f *testing.F) {
	f.Add(inRoute("headers: {a: &k b, c: *k} # key: x\nbaseURL: https://a:b@c/?d=e#f\n# 密钥：g\nargs: [--token, h]"))
	layer := openSettings(f, "").Settings.File
	f.Fuzz(func(t *testing.T, text string) {
		shown := layer.Mask([]byte(text))
		if len(shown) != len(text) {
			t.Fatalf("%q became %q", text, shown)
		}
		for i, b := range shown {
			if b != text[i] && (b != '*' || text[i] == '\n' || text[i] == '\r') {
				t.Fatalf("%q became %q", text, shown)
			}
		}
	})
}
