// Package mask overwrites whatever may be a secret in a config file: values that
// their place marks as one, credentials in URLs, and anything shaped like a token,
// comments included. A file without secrets stays as it is, so its diff applies.
package mask

import (
	"bytes"
	"slices"
	"strings"

	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

// File returns a copy of data with the same length and line breaks. Root is its
// tree. Without one, places cannot be told apart, and nearly every value is hidden.
func File(data []byte, root *yamldoc.Node) []byte {
	m := &masker{data: data, out: slices.Clone(data), ids: map[int]bool{}, names: map[int]bool{}, block: -1}
	m.walk(root, "")
	// After a lone CR, what looks like a line of its own may be part of a comment to dsh.
	parsed := root != nil && bytes.Count(data, []byte("\r")) == bytes.Count(data, []byte("\r\n"))
	for start := 0; start < len(data); {
		end := start
		for end < len(data) && data[end] != '\n' && data[end] != '\r' {
			end++
		}
		m.line(start, end, parsed)
		start = end + 1
	}
	return m.out
}

// Text hides only what is a secret wherever it stands.
func Text(data []byte) []byte {
	m := &masker{data: data, out: slices.Clone(data)}
	m.words(0, len(data))
	return m.out
}

// longestValue bounds what a rule reads of a value, since a file may be one line.
const longestValue = 200

// masker reads data and writes to out, so that no rule blinds another.
type masker struct {
	data, out []byte
	ids       map[int]bool // where model ids start, which may look like tokens
	names     map[int]bool // where the keys start that the user chose, such as `my-key-proxy`

	block     int  // the column of the secret key whose value the lines have reached, or -1
	blockLive bool // that key is not commented out
}

// walk visits a value that its place does not mark as secret. Holder is its key.
func (m *masker) walk(n *yamldoc.Node, holder string) {
	if n == nil || n.Origin() != n {
		return // an alias is visited at its anchor
	}
	if n.Kind == yamldoc.String || n.Kind == yamldoc.Expression {
		m.scalar(n, holder)
	}
	headersAreEmpty := false // then what follows may have slipped out from under them
	for _, pair := range n.Pairs {
		headersAreEmpty = headersAreEmpty || pair.Key.Text == "headers" && !pair.Value.IsSet()
		m.walk(pair.Key, "")
		switch key := pair.Key.Text; {
		case (holder == "providers" || holder == "modelOverrides") && pair.Value.Kind == yamldoc.Map && key != "headers":
			m.names[pair.Key.Span.Start] = true
			m.walk(pair.Value, "")
		case isSecretPair(holder, pair), headersAreEmpty && pair.Value.Is(yamldoc.String) && !isRouteKey(key):
			m.hidePair(pair)
		default:
			m.walk(pair.Value, key)
		}
	}
	for i, item := range n.Items {
		if i > 0 && isSecretFlag(n.Items[i-1].Text) {
			m.hideAll(item)
		} else {
			m.walk(item, holder)
		}
	}
}

func isSecretPair(holder string, pair *yamldoc.Pair) bool {
	key, value := pair.Key.Text, pair.Value
	switch {
	case holder == "env":
		return !isHarmlessVariable(key)
	case key == "env" && value.Kind == yamldoc.Map:
		return value.Origin() != value // its anchor is not known for an environment
	case value.Kind >= yamldoc.List:
		return namesSecret(key)
	case isHeaderName(key):
		return true // a header that has slipped out from under `headers`
	}
	return marksSecret(key, value.Text)
}

// scalar looks for secrets inside a value, as in `--key=x` or `apiKey:x`.
func (m *masker) scalar(n *yamldoc.Node, holder string) {
	source := m.data[n.Span.Start:n.Span.End]
	if holder == "id" || holder == "model" {
		m.ids[n.Span.Start] = true
	} else if strings.ContainsAny(n.Text, ":= ：") {
		m.assignments(n.Span.Start, n.Span.End)
	}
	// A line break or an escape may cut a secret into parts that each look harmless.
	if bytes.ContainsAny(source, "\\\r\n") && string(Text([]byte(n.Text))) != n.Text {
		m.hide(n.Span.Start, n.Span.End)
	}
}

func (m *masker) hidePair(pair *yamldoc.Pair) {
	m.hideAll(pair.Value)
	// YAML takes a password that starts with one of these for a tag, an anchor or a comment.
	if value := pair.Value; value.Kind == yamldoc.Null || value.Is(yamldoc.String) {
		start := pair.Key.Written().End
		start += len(m.data[start:]) - len(bytes.TrimLeft(m.data[start:], ": \t"))
		marks := "!&#"
		if value.Str() != "" {
			marks = "!" // an anchor before a value is an anchor
		}
		if end := wordEnd(m.data[:min(start+longestValue, len(m.data))], start); end > start+1 && strings.IndexByte(marks, m.data[start]) >= 0 {
			m.hide(start, end)
		}
	}
}

// hideAll hides every value in n. Through an alias, it hides them at the anchor.
func (m *masker) hideAll(n *yamldoc.Node) {
	for _, pair := range n.Pairs {
		if !pair.Value.IsSet() {
			m.hideAll(pair.Key) // `{Authorization:Bearer x}` is all key
		}
		m.hidePair(pair)
	}
	for _, item := range n.Items {
		m.hideAll(item)
	}
	switch {
	case n.Kind == yamldoc.Expression && !strings.ContainsAny(n.Text, "'\"`") && strings.HasPrefix(n.Text, "process.env."):
	case n.Kind > yamldoc.Bool && n.Kind < yamldoc.List && n.Text != "":
		m.hide(n.Span.Start, n.Span.End)
	}
}

func (m *masker) hide(start, end int) {
	for i := start; i < end; i++ {
		if m.out[i] != '\n' && m.out[i] != '\r' {
			m.out[i] = '*'
		}
	}
}
