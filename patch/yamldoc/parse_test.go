package yamldoc_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

// parseCase holds what npm's yaml and js-yaml make of a text: its value as JSON,
// or the line and a word of our reason for rejecting it. An empty patch is as settings.
type parseCase struct{ text, settings, patch string }

func parseCases() []parseCase {
	return []parseCase{
		{"", `null`, ""},
		{"# 视觉 \xd6\xd0\n", `null`, ""},
		{"\ufeffa: b\r\n", `{"a":"b"}`, ""},
		{"a: [yes, 1_000, 2026-08-13, 010, 3.10, True, ~, 0x1f, 1e3]", `{"a":["yes","1_000","2026-08-13",10,3.1,true,null,31,1000]}`, ""},
		{"a: 0b11", `{"a":"0b11"}`, `{"a":3}`},
		{"a: {u: http://h/v1?x=1, v: :w}", `{"a":{"u":"http://h/v1?x=1","v":":w"}}`, ""},
		{"a: {input:[text], b:{c: d}, off:, e:f}", `{"a":{"b":{"c":"d"},"e:f":null,"input":["text"],"off":null}}`, ""},
		{"a: input:[text]", `{"a":"input:[text]"}`, ""},
		{`{"a":"\/\ud83d\ude00\\/"}`, `{"a":"/😀\\/"}`, ""},
		{"a: &gpt-4.1 x\nb: &模型 y\nc: [*gpt-4.1, *模型]", `{"a":"x","b":"y","c":["x","y"]}`, ""},
		{"a: &x {b: 1}\nc: {<<: *x}", `{"a":{"b":1},"c":{"<<":{"b":1}}}`, ""},
		{"%YAML 1.1\n---\na: &x {b: no}\nc: {<<: *x}", `{"a":{"b":false},"c":{"b":false}}`, `{"a":{"b":"no"},"c":{"<<":{"b":"no"}}}`},
		{"%YAML 1.2\n---\na: b\n...\n", `{"a":"b"}`, ""},
		{"a: !!js x()", `{"a":"x()"}`, `{"a":{"!!js":"x()"}}`},
		{"a: !!js\n", `{"a":""}`, "1 expression"},
		{"a: !js x", `{"a":"x"}`, "1 tag"},
		{"a:\tb\t# c\n\t\nd:\n  -\te\n\t# f\n", `{"a":"b","d":["e"]}`, ""},
		{"a: |\n  b\t# c\t\n  \"d\ne: it's\n  \"f\" [g\n", `{"a":"b\t# c\t\n\"d\n","e":"it's \"f\" [g"}`, ""},
		{"a: b # c\u2028d: e\n", `{"a":"b"}`, ""},
		{"a: |\n  b", `{"a":"b\n"}`, ""},
		{"a: {\n  b: 1,\n# c: 2\n}", `{"a":{"b":1}}`, ""},

		{"a: {\n  b: 1\n# c: 2\n  }", "3 space", `{"a":{"b":1}}`},
		{"a: [b,\nc]", "2 indent", `{"a":["b","c"]}`},
		{"a: [b]# c", "1 space", `{"a":["b"]}`},
		{"a:\n\t\nb: c", "2 tab", `{"a":null,"b":"c"}`},
		{"a: |\n  b\n\t\nc: d", "3 tab", `{"a":"b\n","c":"d"}`},
		{"a:\r  b: c\r", "1 carriage", `{"a":{"b":"c"}}`},
		{"a:\n- - b\n  -\n- c", `{"a":[["b",null],"c"]}`, "4 empty"}, // js-yaml reads [["b",null,"c"]]
		{"a: b\x01", `{"a":"b\u0001"}`, "1 control"},

		{"a:\n\tb: c", "2 tab", ""},
		{"a:\n  - \tb: c", "2 tab", ""},
		{"a: 1\nb: 2\na: 3", "3 twice", ""},
		{"a:\n>\n b", "2 indented", ""},
		{"a: 1\n---\n", "2 second", ""},
		{"a: &y 1\nb: *x", "2 anchor", ""},
		{"[]\n- id: a", "2 expected", ""},
		{"a:\n  b: 1\n  c: 2\n d: 3\ne: 4", "4 indentation", ""},
		{"a: b # c\n  d", "2 indentation", ""},
		{"{\n \"a\": \"b\",\n \"c\": \"d\"\n \"e\": \"f\"\n}", "4 comma", ""},
		{"a: 1\nb：2\nc: 3", "2 colon", ""},
		{`a: "C:\Users"`, "1 backslash", ""},
		{`a: "it\'s"`, "1 backslash", ""},
		{"name: value\n\x00\x00", "2 null", ""},
		{"\xff\xfea\x00:\x00", "1 UTF-16", ""},
	}
}

func TestParse(t *testing.T) {
	for _, c := range parseCases() {
		if c.patch == "" {
			c.patch = c.settings
		}
		for dialect, want := range map[yamldoc.Dialect]string{yamldoc.Settings: c.settings, yamldoc.Patch: c.patch} {
			root, err := parse(c.text, dialect)
			if syntax, ok := errors.AsType[*patch.SyntaxError](err); ok {
				line, _ := syntax.Span.Position()
				if word, ok := strings.CutPrefix(want, fmt.Sprint(line, " ")); !ok || !strings.Contains(syntax.Reason, word) {
					t.Errorf("%q in dialect %d: got %v, want %s", c.text, dialect, err, want)
				}
			} else if err != nil {
				t.Errorf("%q: %v", c.text, err)
			} else if got := asJSON(plain(root)); got != want {
				t.Errorf("%q in dialect %d: got %s, want %s", c.text, dialect, got, want)
			}
		}
	}
}

func TestOverlayMergesMappingsAndReplacesTheRest(t *testing.T) {
	under, _ := parse("{a: {b: 1, c: [2, 3]}, d: {e: 4}, f: 5}", yamldoc.Settings)
	over, _ := parse("{a: {c: [6], g: 7}, d: ~}", yamldoc.Settings)
	if got, want := asJSON(plain(yamldoc.Overlay(under, over))), `{"a":{"b":1,"c":[6],"g":7},"d":null,"f":5}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestKeeps(t *testing.T) {
	before, _ := parse("{a: [{id: m, input: [text]}], b: 1}", yamldoc.Settings)
	for text, want := range map[string]bool{
		"{a: [{id: m, input: [image]}, {id: n}], c: 2, b: 1}": true,
		"{a: [{id: m}], b: 1}":                                true,
		"{a: [{id: n}], b: 1}":                                false,
		"{a: [], b: 1}":                                       false,
		"{a: [{id: m}], b: '1'}":                              false,
		"{a: [{id: m}]}":                                      false,
	} {
		after, _ := parse(text, yamldoc.Settings)
		if got := yamldoc.Keeps(before, after, func(key string) bool { return key == "input" }); got != want {
			t.Errorf("%s: got %v", text, got)
		}
	}
}
