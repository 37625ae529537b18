package yamldoc_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"math"
	"os"
	"reflect"
	"testing"

	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

var readings = flag.String("readings", "", "a file of further documents, from testdata/generate.mjs")

// reading is what one of dsh's parsers made of a document.
type reading struct {
	Value any
	Error string
}

type document struct {
	Text            []byte
	Settings, Patch reading
}

func generated(t *testing.T) (documents []document) {
	if *readings == "" {
		t.Skip("needs -readings")
	}
	data, err := os.ReadFile(*readings)
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(data) {
		var next document
		if err := json.Unmarshal(line, &next); err != nil {
			t.Fatal(err)
		}
		documents = append(documents, next)
	}
	return documents
}

func TestAgreesWithGeneratedReadings(t *testing.T) {
	for _, d := range generated(t) {
		compare(t, string(d.Text), yamldoc.Settings, d.Settings)
		compare(t, string(d.Text), yamldoc.Patch, d.Patch)
	}
}

func compare(t *testing.T, text string, dialect yamldoc.Dialect, want reading) {
	t.Helper()
	name := [...]string{"settings", "patch"}[dialect]
	root, err := parse(text, dialect)
	_, rejected := errors.AsType[*patch.SyntaxError](err)
	switch {
	case err == nil && dialect == yamldoc.Settings && root.IsSet() && !root.Is(yamldoc.Map) && want.Error != "":
	case err != nil && !rejected:
		t.Errorf("%s: no answer (%v)\t%q", name, err, text)
	case rejected && want.Error == "":
		t.Errorf("%s: only we reject (%v)\t%q", name, err, text)
	case !rejected && want.Error != "":
		t.Errorf("%s: only dsh rejects (%s)\t%q", name, want.Error, text)
	case !rejected && !reflect.DeepEqual(plain(root), want.Value):
		t.Errorf("%s: values differ ()\t%q\t%s, want %s", name, text, asJSON(plain(root)), asJSON(want.Value))
	}
}

func parse(text string, dialect yamldoc.Dialect) (*yamldoc.Node, error) {
	return yamldoc.Parse(&patch.File{Path: "f.yaml", Data: []byte(text)}, dialect)
}

// plain is the value as it would come through JSON from JavaScript.
func plain(n *yamldoc.Node) any {
	switch n.Kind {
	case yamldoc.Bool:
		return n.Truthy()
	case yamldoc.Number:
		if !math.IsNaN(n.Number) && !math.IsInf(n.Number, 0) {
			return n.Number
		}
	case yamldoc.String:
		return n.Text
	case yamldoc.Expression:
		return map[string]any{"!!js": n.Text}
	case yamldoc.List:
		items := []any{}
		for _, item := range n.Items {
			items = append(items, plain(item))
		}
		return items
	case yamldoc.Map:
		pairs := map[string]any{}
		for _, pair := range n.Pairs {
			pairs[pair.Key.Text] = plain(pair.Value)
		}
		return pairs
	case yamldoc.Null:
	}
	return nil
}

func asJSON(value any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return string(bytes.TrimSpace(out.Bytes()))
}
