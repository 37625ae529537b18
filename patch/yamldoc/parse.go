package yamldoc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sort"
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
// of 10,000 models has about 100,000 values, nested 7 deep.
const (
	MaxValues = 600_000 // counting each alias as a copy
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
	b := &builder{file: f, dialect: dialect, anchors: map[*yaml.Node]*anchor{}}
	if separators(f.Data) > MaxValues {
		return nil, b.tooMany(0)
	}
	text, swapped := shadow(f.Data[f.Start():], dialect)
	b.swapped, b.legacy = swapped, yamlVersion(text) == "1.1" && dialect == Settings
	b.cursor = newCursor(f, dialect)

	first, second, err := decode(text)
	if err != nil && strings.Contains(err.Error(), "alphabetic or numeric") {
		text = plainAnchors(text)
		first, second, err = decode(text)
	}
	switch {
	case err != nil:
		return nil, b.explain(text, err)
	case second != nil:
		return nil, b.reject(b.lineAt(second.Line), "a second YAML document starts here, and dsh allows only one")
	case first == nil:
		end := f.Span(len(f.Data), len(f.Data))
		return &Node{Span: end, source: end}, nil
	}
	return b.build(first.Content[0], place{indent: -1})
}

// separators bounds the number of values from below, before any are built.
func separators(data []byte) int {
	return bytes.Count(data, []byte(",")) + bytes.Count(data, []byte(": ")) + bytes.Count(data, []byte("- ")) + bytes.Count(data, []byte("-\n"))
}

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

// explain finds the line at fault and words the cause.
func (b *builder) explain(text []byte, err error) error {
	line, problem := splitError(err)
	if strings.Contains(problem, "exceeded max depth") {
		return b.tooDeep(0)
	}
	// yaml.v3 names the line where the enclosing block began, or none. The real
	// one is the first at which the file, cut off there, fails in the same way.
	const searchable = 256 << 10
	if starts := b.cursor.lines; len(text) <= searchable {
		lines := bytes.SplitAfter(text, []byte("\n"))
		line = 1 + sort.Search(min(len(starts), len(lines))-1, func(i int) bool {
			_, _, cutErr := decode(bytes.Join(lines[:i+1], nil))
			return cutErr != nil && cutErr.Error() == err.Error()
		})
	}
	span := b.lineAt(max(line, 1))
	whole := b.file.Line(b.file.LineAt(span.Start)).Text()
	switch content := strings.TrimLeft(whole, " \t"); {
	case strings.HasPrefix(problem, "unknown anchor"):
		problem = "this alias names no anchor above it"
	case strings.Contains(whole[:len(whole)-len(content)], "\t"):
		problem = "a tab indents this line, and YAML allows only spaces"
	case strings.HasPrefix(content, "\u00a0") || strings.HasPrefix(content, "\u3000"):
		problem = "a no-break or full-width space indents this line; use plain spaces"
	case strings.Contains(content, "：") && !strings.Contains(content, ": "):
		problem = "this line has a full-width colon; use `: `"
	case strings.HasPrefix(content, "<<<<<<<") || strings.HasPrefix(content, "======="):
		problem = "this is a merge conflict marker"
	case strings.Contains(problem, "expected key") || strings.Contains(problem, "expected '-'") || strings.Contains(problem, "values are not allowed"):
		problem += "; check the indentation and colons here"
	}
	return b.reject(span, "%s", problem)
}

func splitError(err error) (line int, problem string) {
	problem = strings.TrimPrefix(err.Error(), "yaml: ")
	if _, scanErr := fmt.Sscanf(problem, "line %d:", &line); scanErr == nil {
		_, problem, _ = strings.Cut(problem, ": ")
	}
	return line, problem
}

// lineAt spans the content of a line as yaml.v3 numbers them.
func (b *builder) lineAt(number int) patch.Span {
	start := b.cursor.offset(number, 1)
	span := b.file.Line(b.file.LineAt(start))
	span.Start = max(start, span.End-len(bytes.TrimLeft(b.file.Data[span.Start:span.End], " ")))
	return span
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
