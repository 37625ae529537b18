package yamldoc_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

type edit func(*yamldoc.Node) patch.Edit

func apply(e patch.Edit) string {
	data := e.Span.File.Data
	return string(data[:e.Span.Start]) + e.Text + string(data[e.Span.End:])
}

// at follows a path of keys and indexes.
func at(n *yamldoc.Node, path string) *yamldoc.Node {
	for step := range strings.FieldsSeq(path) {
		if index, err := strconv.Atoi(step); err == nil {
			n = n.Items[index]
		} else {
			n = n.Get(step)
		}
	}
	return n
}

func sight() *yamldoc.Node { return yamldoc.Strings("text", "image") }

func model(id string) *yamldoc.Node {
	return yamldoc.MapOf(yamldoc.Field("id", yamldoc.Str(id)), yamldoc.Field("input", sight()))
}

type editCase struct {
	path         string
	edit         edit
	before, want string
}

func editCases() []editCase {
	declare := func(n *yamldoc.Node) patch.Edit { return n.Set("input", sight(), "id") }
	extend := func(more *yamldoc.Node) edit { return func(n *yamldoc.Node) patch.Edit { return n.Extend(more) } }
	replace := func(value *yamldoc.Node) edit { return func(n *yamldoc.Node) patch.Edit { return n.Replace(value) } }
	respell := func(text string) edit { return func(n *yamldoc.Node) patch.Edit { return n.Respell(text) } }
	remove := func(index int) edit { return func(n *yamldoc.Node) patch.Edit { return n.RemoveAt(index) } }
	drop := func(n *yamldoc.Node) patch.Edit { return n.Delete(n.Pair("name")) }
	rename := func(n *yamldoc.Node) patch.Edit { return n.Pair("inputs").Rename("input") }
	spellOut := func(n *yamldoc.Node) patch.Edit { return n.Substitute(n.Pair("<<"), model("m")) }
	unalias := func(n *yamldoc.Node) patch.Edit { return n.Replace(n) }
	hoist := func(n *yamldoc.Node) patch.Edit {
		if e, ok := n.Hoist(0, n.Items[0].Get("set")); ok {
			return e
		}
		return patch.Edit{Span: n.Span, Text: "declined"}
	}
	models := yamldoc.ListOf(model("m"))
	return []editCase{
		{"0", declare, "- id: m # mine\n  name: 模型\n", "- id: m # mine\n  input: [text, image]\n  name: 模型\n"},
		{"0", declare, "-   name: 😀\n    id: m\n\n# end\n", "-   name: 😀\n    id: m\n    input: [text, image]\n\n# end\n"},
		{"0", declare, "- &a id: \"a\u2028b\"\n", "- &a id: \"a\u2028b\"\n  input: [text, image]\n"},
		{"", declare, "id: >-\n  a\n  # b\nx: 1\n", "id: >-\n  a\n  # b\ninput: [text, image]\nx: 1\n"},
		{"", declare, "id: |+\n  a\n\nx: 1\n", "id: |+\n  a\n\ninput: [text, image]\nx: 1\n"},
		{"", declare, "id: a\n  b\n", "id: a\n  b\ninput: [text, image]\n"},
		{"", declare, "input: # none\n", "input: [text, image] # none\n"},
		{"", declare, "input: !!js pick()\n", "input: [text, image]\n"},
		{"", declare, "input: &v image\n", "input: &v [text, image]\n"},
		{"", declare, "input:\n- text\nx: 1\n", "input:\n- text\n- image\nx: 1\n"},
		{"", declare, "input:\n  text\n", "input: [text, image]\n"},
		{"", declare, "{id: m, u: http://h?x=1}\n", "{id: m, input: [text, image], u: http://h?x=1}\n"},
		{"", declare, "{a:[b], input}\n", "{a:[b], input: [text, image]}\n"},
		{"", declare, "{input:, a: b}\n", "{input: [text, image], a: b}\n"},
		{"0", declare, "[id: m]\n", "[{id: m, input: [text, image]}]\n"},
		{"", declare, "{\n  id: m,\n  a: b\n}\n", "{\n  id: m,\n  input: [text, image],\n  a: b\n}\n"},
		{"", declare, "{\n  id: m, # mine\n  a: b\n}\n", "{\n  id: m, # mine\n  input: [text, image],\n  a: b\n}\n"},
		{"", declare, "{\n  id: m # mine\n}\n", "{\n  id: m, # mine\n  input: [text, image]\n}\n"},
		{"", declare, `{"id":"m"}` + "\n", `{"id":"m","input":["text","image"]}` + "\n"},
		{"", declare, "{\n\t\"id\": \"m\"\n}\n", "{\n\t\"id\": \"m\",\n\t\"input\": [\"text\", \"image\"]\n}\n"},

		{"", extend(models), "# rows\n[]\n", "# rows\n- id: m\n  input: [text, image]\n"},
		{"a", extend(models), "a:\n- id: l # first\n\nb: 1\n", "a:\n- id: l # first\n- id: m\n  input: [text, image]\n\nb: 1\n"},
		{"a b", extend(models), "a:\n    b: [] # none\n", "a:\n    b: # none\n        - id: m\n          input: [text, image]\n"},
		{"", extend(yamldoc.Strings("image")), "[ text, ]\n", "[ text, image, ]\n"},
		{"", extend(yamldoc.Strings("no", "3.10", "a, b", "@x", "")), "[a]\n", `[a, "no", "3.10", "a, b", "@x", ""]` + "\n"},
		{"", extend(yamldoc.ListOf()), "- a\n", "- a\n"},

		{"0", replace(model("m")), "- m\n- n\n", "- id: m\n  input: [text, image]\n- n\n"},
		{"a", replace(sight()), "a: # why\n  image\n", "a: # why\n  [text, image]\n"},
		{"a", replace(yamldoc.Int(1)), "a: # why\n- b\n", "a: # why\n  1\n"},
		{"b", unalias, "a: &x {c: .inf}\nb: *x # same\n", "a: &x {c: .inf}\nb: # same\n  c: .inf\n"},
		{"b", unalias, "a: &gpt-4.1\n  - c\nb: *gpt-4.1\n", "a: &gpt-4.1\n  - c\nb: [c]\n"},

		{"0", spellOut, "- <<: {}\n  a: b\n", "- id: m\n  input: [text, image]\n  a: b\n"},
		{"", spellOut, "{<<: {}, a: b}\n", "{id: m, input: [text, image], a: b}\n"},
		{"0", spellOut, "[<<: {}]\n", "[{id: m, input: [text, image]}]\n"},

		{"", rename, "inputs : [a] # b\n", "input : [a] # b\n"},
		{"", rename, `{"inputs":1}` + "\n", `{"input":1}` + "\n"},
		{"0", respell("image"), "['Image']\n", "['image']\n"},
		{"0", respell("it's"), "['a']\n", "['it''s']\n"},
		{"0", respell("@a/b"), "- &x a\n", "- &x \"@a/b\"\n"},

		{"0", drop, "- id: m\n  name: n # old\n  # kept\n  a: b\n", "- id: m\n  # kept\n  a: b\n"},
		{"0", drop, "- name: n\n  id: m\n", "- id: m\n"},
		{"0", drop, "- name: n\n  # kept\n  id: m\n", "-\n  # kept\n  id: m\n"},
		{"", drop, "name: n\n# kept\nid: m\n", "# kept\nid: m\n"},
		{"", drop, "id: m\nname:\n  - n\n", "id: m\n"},
		{"a", drop, "a:\n  name: n\nb: 1\n", "a: {}\nb: 1\n"},
		{"", drop, "{\n  \"id\": 1,\n  \"name\": 2\n}\n", "{\n  \"id\": 1\n}\n"},
		{"", drop, "{\n  id: m, # kept\n  name: n # old\n}\n", "{\n  id: m, # kept\n}\n"},
		{"", remove(0), "[ a, b ]\n", "[ b ]\n"},
		{"", remove(1), "[a, b, c]\n", "[a, c]\n"},
		{"", remove(0), "[\n  a,\n  # kept\n  b\n]\n", "[\n  # kept\n  b\n]\n"},
		{"a", remove(0), "a:\n- b\nc: 1\n", "a: []\nc: 1\n"},

		{"", hoist, "- set:\n    id: m # mine\n    a:\n      b: |\n        c\n- d\n", "- id: m # mine\n  a:\n    b: |\n      c\n- d\n"},
		{"", hoist, "- set:\n    - id: m\n      a: b\n    - id: n\n", "- id: m\n  a: b\n- id: n\n"},
		{"", hoist, "- set: # why\n    id: m\n", "declined\n"},
		{"", hoist, "- set: {id: m}\n", "declined\n"},
	}
}

func TestEditsInEachSavedForm(t *testing.T) {
	forms := map[string]func(string) string{
		"LF":               func(text string) string { return text },
		"BOM and CRLF":     func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"CR":               func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
	}
	for _, c := range editCases() {
		for name, save := range forms {
			root, err := parse(save(c.before), yamldoc.Patch)
			if err != nil {
				t.Fatalf("%s: %q: %v", name, c.before, err)
			}
			if got := apply(c.edit(at(root, c.path))); got != save(c.want) {
				t.Errorf("%s: %q\n got %q\nwant %q", name, c.before, got, save(c.want))
			}
		}
	}
}

func TestExtendFillsAnEmptyFile(t *testing.T) {
	const fields = "id: m\ninput: [text, image]\n"
	for _, c := range []struct{ path, before, want string }{
		{"f.yaml", "", fields},
		{"f.yaml", "\ufeff", "\ufeff" + fields},
		{"f.yaml", "# mine", "# mine\n" + fields},
		{"f.yaml", "---\n# mine\n", "---\n# mine\n" + fields},
		{"f.yaml", "---\n...\n", "---\n" + fields + "...\n"},
		{"f.json", "{}", `{"id": "m", "input": ["text", "image"]}`},
	} {
		root, err := yamldoc.Parse(&patch.File{Path: c.path, Data: []byte(c.before)}, yamldoc.Settings)
		if err != nil {
			t.Fatal(err)
		}
		if got := apply(root.Extend(model("m"))); got != c.want {
			t.Errorf("%q\n got %q\nwant %q", c.before, got, c.want)
		}
	}
}

func TestEditsLeaveMergedPairsAlone(t *testing.T) {
	const before = "a: &x {input: [text]}\nb:\n  !!merge <<: *x\n"
	root, err := parse(before, yamldoc.Settings)
	if err != nil {
		t.Fatal(err)
	}
	b := root.Get("b")
	if got := apply(b.Set("input", sight(), "")); got != before+"  input: [text, image]\n" {
		t.Errorf("Set gave %q", got)
	}
	if got := apply(b.Delete(b.Pair("input"))); got != before {
		t.Errorf("Delete gave %q", got)
	}
}
