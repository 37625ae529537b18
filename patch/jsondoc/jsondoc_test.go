package jsondoc

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"
	"unicode/utf8"

	"github.com/dsh-vision/dsh-vision/patch"
)

func parse(t *testing.T, text string) Value {
	t.Helper()
	root, err := Parse(&patch.File{Path: "f.json", Data: []byte(text)})
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return root
}

func apply(edit patch.Edit) string {
	data := edit.Span.File.Data
	return string(data[:edit.Span.Start]) + edit.Text + string(data[edit.Span.End:])
}

func TestErrorsNameThePlaceAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"{\n  \"a\": 1,\n}":    "f.json:2:9: not valid JSON: JSON allows no comma after the last item",
		"{\n  // note\n}":      "f.json:2:3: not valid JSON: JSON allows no comments",
		"{“a”: 1}":             `f.json:1:2: not valid JSON: JSON needs straight quotes (")`,
		"":                     "f.json:1:1: not valid JSON: the file is empty",
		"\xff\xfe{\x00}\x00":   "f.json:1:1: the file is saved as UTF-16; save it as UTF-8",
		"\ufeff{\r\n\"a\": [1": "f.json:2:7: not valid JSON: unexpected end of JSON input",
	} {
		if _, err := Parse(&patch.File{Path: "f.json", Data: []byte(text)}); err == nil || err.Error() != want {
			t.Errorf("%q: %v, want %s", text, err, want)
		}
	}
}

func TestEditsFollowTheFile(t *testing.T) {
	for before, want := range map[string]string{
		`{"a":1}`:                        `{"a":1,"k":true}`,
		`{}`:                             `{"k": true}`,
		`{ "k": 1, "k": 2 }`:             `{ "k": 1, "k": true }`,
		"\ufeff{\r\n\t\"a\": 1\r\n}\r\n": "\ufeff{\r\n\t\"a\": 1,\r\n\t\"k\": true\r\n}\r\n",
	} {
		if got := apply(parse(t, before).Set("k", "true")); got != want {
			t.Errorf("%q became %q, want %q", before, got, want)
		}
	}
}

// Each edit must mean to encoding/json what it says, and come out again without a trace.
func FuzzEdits(f *testing.F) {
	for _, seed := range []string{`{"a": {"b": [1, "x\"", {}]}, "c": []}`, "\ufeff {\r\n\t\"\\u0061\" : null }\n", `[[],[1,2]]`, `{ }`, `[ 1 ]`} {
		f.Add(seed, "key")
	}
	f.Fuzz(func(t *testing.T, text, key string) {
		root, err := Parse(&patch.File{Data: []byte(text)})
		if err == nil && utf8.ValidString(text) && utf8.ValidString(key) {
			checkEdits(t, root, key, 0)
		}
	})
}

func checkEdits(t *testing.T, v Value, key string, depth int) {
	source := v.Span().Text()
	meaning := decode(t, source)
	alone := parse(t, source)
	switch want := meaning.(type) {
	case map[string]any:
		_, had := want[key]
		want[key] = "v"
		after := apply(alone.Set(key, `"v"`))
		if got := decode(t, after); !reflect.DeepEqual(got, meaning) {
			t.Fatalf("Set(%q) on %q gives %q", key, source, after)
		}
		if edit, _ := parse(t, after).Delete(key); !had && apply(edit) != source {
			t.Fatalf("Delete(%q) on %q gives %q", key, after, apply(edit))
		}
	case []any:
		after := apply(alone.Append("null"))
		if got := decode(t, after); !reflect.DeepEqual(got, append(want, nil)) {
			t.Fatalf("Append on %q gives %q", source, after)
		}
		if len(want) > 0 && !reflect.DeepEqual(decode(t, apply(alone.RemoveAt(0))), want[1:]) {
			t.Fatalf("RemoveAt(0) on %q gives %q", source, apply(alone.RemoveAt(0)))
		}
	}
	children := v.Items()
	for _, member := range v.Members() {
		children = append(children, member.Value)
	}
	for _, child := range children {
		if depth < 8 {
			checkEdits(t, child, key, depth+1)
		}
	}
}

func decode(t *testing.T, text string) (value any) {
	decoder := json.NewDecoder(bytes.NewReader([]byte(text)))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil || !json.Valid([]byte(text)) {
		t.Fatalf("%q is not JSON: %v", text, err)
	}
	return value
}
