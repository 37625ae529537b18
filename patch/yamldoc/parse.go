package yamldoc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/dsh-vision/dsh-vision/patch"
)

// Dialect names the parser that dsh reads a file with.
type Dialect int

const (
	// Settings is npm's `yaml` with its defaults: settings and credentials.
	Settings Dialect = iota
	// Patch is js-yaml with the JSON schema and `!!js`: patch lists.
	Patch
)

// Limits that keep a hostile file from costing seconds or gigabytes. A config
// of 10,000 models with ten fields each has about 250,000 values, nested 8 deep.
const (
	MaxValues = 400_000 // keys too, and each alias as a copy
	MaxDepth  = 100
)

// LimitError reports a file that is past what this package reads. dsh might read it.
type LimitError struct{ patch.SyntaxError }

// Parse returns a file's one document; an empty file gives a Null. The error is
// a *patch.SyntaxError if dsh rejects the file too, and otherwise a *LimitError.
func Parse(f *patch.File, dialect Dialect) (*Node, error) {
	if err := f.CheckEncoding(); err != nil {
		return nil, err
	}
	s := scan(f, dialect)
	b := &builder{shadow: s.shadow, file: f, dialect: dialect, anchors: map[string]*anchor{}, weights: map[*Node]int{}}
	b.cursor = cursor{data: f.Data, shadow: &b.shadow}
	switch null := bytes.IndexByte(f.Data, 0); {
	case s.values > MaxValues:
		return nil, b.tooMany(s.at)
	case len(s.brackets) > MaxDepth:
		return nil, b.tooDeep(s.at)
	case null >= 0 && dialect == Patch:
		return nil, b.reject(f.Span(null, null+1), nullBytes)
	}

	first, second, err := decode(b.text)
	if err != nil {
		if strings.Contains(err.Error(), "exceeded max depth") {
			return nil, b.tooDeep(0)
		}
		if fault := b.explain(err); s.fault == nil || fault.Span.End < s.fault.Span.Start {
			return nil, fault
		}
	}
	switch {
	case s.fault != nil:
		return nil, s.fault
	case second != nil:
		return nil, b.reject(b.lineAt(second.Line), "a second YAML document starts here, and dsh allows only one")
	case first == nil:
		end := f.Span(len(f.Data), len(f.Data))
		return &Node{Span: end, source: end}, nil
	}
	return b.build(first.Content[0], place{})
}

const nullBytes = "the file holds null bytes, as a crash can leave behind"

func decode(text []byte) (first, second *yaml.Node, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	var documents [2]*yaml.Node
	for i := range documents {
		document := new(yaml.Node)
		if err := decoder.Decode(document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, nil, err
		}
		documents[i] = document
	}
	return documents[0], documents[1], nil
}

func (b *builder) reject(span patch.Span, format string, args ...any) error {
	return &patch.SyntaxError{Span: span, Reason: fmt.Sprintf(format, args...)}
}

func (b *builder) limit(at int, format string, args ...any) error {
	return &LimitError{patch.SyntaxError{Span: b.file.Span(at, at), Reason: fmt.Sprintf(format, args...)}}
}

func (b *builder) tooMany(at int) error {
	return b.limit(at, "the file holds more than the limit of %d values, counting each alias as a copy", MaxValues)
}

func (b *builder) tooDeep(at int) error {
	return b.limit(at, "the file nests deeper than the limit of %d levels", MaxDepth)
}
