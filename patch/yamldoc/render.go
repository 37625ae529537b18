package yamldoc

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/jsondoc"
)

// Str makes a string to write.
func Str(text string) *Node { return &Node{Kind: String, Text: text} }

// Int makes a number to write.
func Int(number int) *Node {
	return &Node{Kind: Number, Number: float64(number), Text: strconv.Itoa(number)}
}

// Strings makes a list of strings to write.
func Strings(texts ...string) *Node {
	list := ListOf()
	for _, text := range texts {
		list.Items = append(list.Items, Str(text))
	}
	return list
}

// ListOf makes a list to write. Its items may come from any document.
func ListOf(items ...*Node) *Node { return &Node{Kind: List, Items: items} }

// MapOf makes a mapping to write.
func MapOf(pairs ...*Pair) *Node { return &Node{Kind: Map, Pairs: pairs} }

// Field makes a pair to write.
func Field(key string, value *Node) *Pair { return &Pair{Str(key), value} }

// style is how new text must look to pass for the file's own.
type style struct {
	file  *patch.File
	step  int  // columns per level
	json  bool // every string is in double quotes
	tight bool // no space follows a colon or comma
}

// styleAt reads the style from the collections around n.
func styleAt(n *Node) style {
	s := style{file: n.Span.File, step: 2}
	for around := n; around != nil; around = around.parent {
		if pairs := around.writtenPairs(); len(pairs) > 0 && around.target == nil {
			key := pairs[0].Key
			s.json = around.flow && key.quote == '"'
			s.tight = s.json && !isBlank(byteAt(key.Span.File.Data, key.source.End+1))
			break
		}
	}
	for around := n; around.parent != nil; around = around.parent {
		if around.Is(Map) && around.parent.Is(Map) && !around.flow && around.target == nil {
			s.step = max(column(around.Span)-column(around.parent.Span), 1)
			break
		}
	}
	return s
}

func (s style) newline() string {
	if data := s.file.Data; byteAt(data, lineEnd(data, 0)) == '\r' && bytes.IndexByte(data, '\n') < 0 {
		return "\r"
	}
	return s.file.Newline()
}

func (s style) gap() string {
	if s.tight {
		return ""
	}
	return " "
}

// inline writes a value on one line.
func (s style) inline(n *Node) string {
	switch n.Kind {
	case List:
		return "[" + s.inlineEntries(n, s.gap()) + "]"
	case Map:
		return "{" + s.inlineEntries(n, s.gap()) + "}"
	case Expression:
		return "!!js " + jsondoc.Quote(n.Text)
	case String:
		if s.json || !isPlain(n.Text) {
			return jsondoc.Quote(n.Text)
		}
	case Number:
		if math.IsInf(n.Number, 0) || math.IsNaN(n.Number) {
			return strings.NewReplacer("+", "", "Inf", ".inf", "NaN", ".nan").Replace(n.Text)
		}
	case Null:
		return "null"
	case Bool:
	}
	return n.Text
}

// inlineEntries writes a collection without its brackets. Gap follows each comma.
func (s style) inlineEntries(n *Node, gap string) string {
	var parts []string
	for _, pair := range n.Pairs {
		parts = append(parts, s.inline(pair.Key)+":"+s.gap()+s.inline(pair.Value))
	}
	for _, item := range n.Items {
		parts = append(parts, s.inline(item))
	}
	return strings.Join(parts, ","+gap)
}

// block writes a collection's entries, for a first line that starts at indent.
func (s style) block(n *Node, indent int) string {
	var lines []string
	for _, pair := range n.Pairs {
		lines = append(lines, s.inline(pair.Key)+":"+s.afterColon(pair.Value, indent))
	}
	for _, item := range n.Items {
		if fitsInline(item) {
			lines = append(lines, "- "+s.inline(item))
		} else {
			lines = append(lines, "- "+s.block(item, indent+2))
		}
	}
	return strings.Join(lines, s.lineAt(indent))
}

// afterColon writes the value of a block key that stands at indent.
func (s style) afterColon(value *Node, indent int) string {
	if fitsInline(value) {
		return " " + s.inline(value)
	}
	return s.lineAt(indent+s.step) + s.block(value, indent+s.step)
}

func (s style) lineAt(indent int) string { return s.newline() + strings.Repeat(" ", indent) }

func fitsInline(n *Node) bool {
	return len(n.Pairs) == 0 && !slices.ContainsFunc(n.Items, func(item *Node) bool { return item.Kind >= List })
}

// isPlain reports whether text reads back as the same string without quotes,
// in block and flow style and under every schema.
func isPlain(text string) bool {
	probe := Node{Kind: String, Text: text}
	probe.resolve(Patch, true)
	if probe.Kind != String || strings.ContainsAny(text[len(text)-1:], ": ") || strings.Contains(text, ": ") {
		return false
	}
	for i, r := range text {
		if !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r) && !strings.ContainsRune("-_./:@+ ", r)) {
			return false
		}
	}
	return true
}
