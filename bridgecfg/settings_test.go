package bridgecfg

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/dsh-vision/dsh-vision/patch"
)

const (
	one = "https://one.example/v1"
	two = "https://two.example/v1"
)

// homeWithSettings returns a dsh home that holds the file, in a clean environment.
func homeWithSettings(t *testing.T, content string) string {
	t.Helper()
	t.Setenv("DSH_VISION_BRIDGE_CONFIG", "")
	for _, k := range Keys() {
		t.Setenv(k.Variable(), "")
	}
	home := t.TempDir()
	if err := os.WriteFile(Path(home), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return home
}

func summary(s *Settings) string {
	var words []string
	for _, k := range Keys()[1:] {
		if v := s.Get(k); v.Text != "" {
			words = append(words, string(k)+"="+v.Text)
		}
	}
	if s.KeyWithheld {
		words = append(words, "withheld")
	}
	return strings.NewReplacer(one, "one", two, "two").Replace(strings.Join(words, " "))
}

func TestResolve(t *testing.T) {
	file := Values{BaseURL: one, Model: "m", APIKey: "k"}
	for name, c := range map[string]struct {
		flags, env, saved Values
		want              string
	}{
		"flag over variable over file":  {Values{Model: "f"}, Values{Model: "e", APIKey: "ek"}, file, "baseUrl=one model=f apiKey=ek"},
		"a higher name over a key":      {nil, Values{APIKeyEnv: "N"}, file, "baseUrl=one model=m apiKeyEnv=N"},
		"a key over the name beside it": {nil, nil, Values{BaseURL: one, APIKey: "k", APIKeyEnv: "N"}, "baseUrl=one model=gpt-4o-mini apiKey=k"},
		"no default model for a flag":   {Values{BaseURL: one}, nil, nil, "baseUrl=one"},

		"flag moves away from a saved key":     {Values{BaseURL: two}, nil, file, "baseUrl=two model=m withheld"},
		"variable moves away from a saved key": {nil, Values{BaseURL: two}, file, "baseUrl=two model=m withheld"},
		"and from a saved name":                {Values{BaseURL: two}, nil, Values{BaseURL: one, APIKeyEnv: "N"}, "baseUrl=two withheld"},
		"another scheme is another origin":     {Values{BaseURL: "http://one.example"}, nil, file, "baseUrl=http://one.example model=m withheld"},
		"another port is another origin":       {Values{BaseURL: "https://one.example:444"}, nil, file, "baseUrl=https://one.example:444 model=m withheld"},
		"a variable's key is the file URL's":   {Values{BaseURL: two}, Values{APIKey: "ek"}, Values{BaseURL: one}, "baseUrl=two withheld"},
		"a file's key is the variable URL's":   {Values{BaseURL: two}, Values{BaseURL: one}, Values{APIKey: "k"}, "baseUrl=two withheld"},
		"each origin gets its own key":         {Values{BaseURL: one}, Values{BaseURL: two, APIKey: "ek"}, file, "baseUrl=one model=m apiKey=k"},
		"a key set with no URL follows a flag": {Values{BaseURL: two}, Values{APIKey: "ek"}, nil, "baseUrl=two apiKey=ek"},
		"a key beside a route goes nowhere":    {Values{BaseURL: two}, nil, Values{Route: "r/m", APIKey: "k"}, "baseUrl=two withheld"},

		"a route replaces the rest":       {nil, nil, Values{Route: "r/m", BaseURL: one, Model: "m", APIKey: "k"}, "route=r/m"},
		"a route gets no variable's key":  {nil, Values{APIKey: "ek"}, Values{Route: "r/m"}, "route=r/m"},
		"a route flag ignores the stored": {Values{Route: "r/m"}, Values{Model: "e"}, file, "route=r/m"},
		"flags adjust a route":            {Values{Route: "r/m", Model: "f", APIKeyEnv: "N"}, nil, nil, "route=r/m model=f apiKeyEnv=N"},
		"a higher URL replaces a route":   {nil, Values{BaseURL: two, Model: "e"}, Values{Route: "r/m"}, "baseUrl=two model=e"},
		"dsh's default gets no stray key": {nil, Values{APIKey: "ek"}, Values{Model: "m", APIKeyEnv: "N"}, ""},
	} {
		if got := summary(resolve(c.flags, c.env, c.saved)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestVariablesHideTheFile(t *testing.T) {
	home := homeWithSettings(t, `{"enabled": true, "baseUrl": "`+one+`", "model": "m", "apiKey": "k"}`)
	t.Setenv("DSH_VISION_BRIDGE_ENABLED", "0")
	t.Setenv("DSH_VISION_BRIDGE_BASE_URL", one)
	t.Setenv("DSH_VISION_BRIDGE_API_KEY_ENV", "N")
	s, err := Load(home, nil)
	if err != nil {
		t.Fatal(err)
	}
	if s.Enabled() {
		t.Error("the bridge is on")
	}
	for k, want := range map[Key]string{
		Enabled: "DSH_VISION_BRIDGE_ENABLED", BaseURL: "DSH_VISION_BRIDGE_BASE_URL",
		APIKey: "DSH_VISION_BRIDGE_API_KEY_ENV", Model: "", Route: "",
	} {
		if got := s.Get(k).HiddenBy; got != want {
			t.Errorf("%s is hidden by %q, want %q", k, got, want)
		}
	}
}

func TestSavedFormsReadAndEditAlike(t *testing.T) {
	const clean = "{\n  \"baseUrl\": \"" + one + "\",\n  \"apiKey\": \"k\",\n  \"model\": \"m\"\n}\n"
	for name, content := range map[string]string{
		"clean":        clean,
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"tabs":         strings.ReplaceAll(clean, "  ", "\t"),
		"one line":     strings.ReplaceAll(clean, "\n", ""),
		"padded":       strings.ReplaceAll(clean, `"k"`, `" k\n", "route": null`),
		"repeated key": strings.ReplaceAll(clean, `"k"`, `"older", "apiKey": "k"`),
	} {
		t.Run(name, func(t *testing.T) {
			home := homeWithSettings(t, content)
			expect := func(want string) {
				t.Helper()
				if s, err := Load(home, nil); err != nil || summary(s) != want {
					t.Fatalf("got %v, %v; want %q", s, err, want)
				}
			}
			expect("baseUrl=one model=m apiKey=k")
			draft, err := NewDraft(home, Values{BaseURL: two})
			if err != nil {
				t.Fatal(err)
			}
			if err := draft.Save(); err != nil {
				t.Fatal(err)
			}
			expect("baseUrl=two model=m")
		})
	}
}

func TestBrokenSettingsNameTheCause(t *testing.T) {
	for content, want := range map[string]string{
		"{\n\"model\": 4.1\n}":    `:2`,
		"{\n\n\"enabled\": []\n}": `true or false`,
		"[]":                      "JSON object",
		"\xff\xfe{\x00}\x00":      "UTF-16",
		"{\n\"model\": \"m\",\n}": ".json:",
	} {
		_, err := Load(homeWithSettings(t, content), nil)
		if _, ok := errors.AsType[*patch.SyntaxError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func TestShownHoldsNoKey(t *testing.T) {
	const secret = "0123456789abcdefghijklmn"
	for _, v := range []Value{
		{Key: APIKey, Text: secret},
		{Key: APIKeyEnv, Text: "gsk_" + secret},
		{Key: BaseURL, Text: "https://me:" + secret + "@one.example/v1?key=" + secret},
		{Key: BaseURL, Text: secret},
	} {
		if shown := v.Shown(); shown == "" || strings.Contains(shown, secret[:8]) {
			t.Errorf("%s is shown as %q", v.Key, shown)
		}
	}
}
