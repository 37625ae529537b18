// Package yamldoc reads YAML as dsh's two parsers do, keeps the byte range of
// every value, and edits by splicing in the file's own style.
//
// yaml.v3 finds the structure. Its view of types, merges, duplicates and extra
// documents differs from dsh's, so those are decided here.
package yamldoc

import (
	"slices"

	"github.com/dsh-vision/dsh-vision/patch"
)

// Kind is the JavaScript type of a value.
type Kind uint8

// The kinds. An Expression is a `!!js` scalar, which is never evaluated.
const (
	Null Kind = iota
	Bool
	Number
	String
	Expression
	List
	Map
)

func (k Kind) String() string {
	return [...]string{"empty", "a boolean", "a number", "a string", "a `!!js` expression", "a list", "a mapping"}[k]
}

// Node is a value. A nil Node is an absent one, and the reading methods accept it.
type Node struct {
	Kind   Kind
	Text   string // a scalar's text; for a boolean, "true" or "false"
	Number float64
	Pairs  []*Pair
	Items  []*Node

	// Span covers the value without its anchor or tag. For an alias it covers
	// the anchored value, whose children the alias shares.
	Span patch.Span

	source  patch.Span // as written at this place: with anchor and tag, or the alias
	parent  *Node
	target  *Node            // of an alias
	index   map[string]*Pair // of a mapping too wide to search
	written []*Pair          // of a mapping with merge keys: its pairs as the file has them
	flow    bool
	quote   byte
	uses    int // how many aliases name this node
}

// Pair is one entry of a mapping.
type Pair struct {
	Key, Value *Node
}

// Is reports whether the node is present and of the given kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// IsSet reports whether the node is present and not null.
func (n *Node) IsSet() bool { return n != nil && n.Kind != Null }

// Str is the node's text if it is a string, and otherwise "".
func (n *Node) Str() string {
	if n.Is(String) {
		return n.Text
	}
	return ""
}

// Truthy is the node's truth in JavaScript, where `no` is a string and so true.
func (n *Node) Truthy() bool {
	switch {
	case !n.IsSet():
		return false
	case n.Kind == Bool:
		return n.Text == "true"
	case n.Kind == Number:
		return n.Number > 0 || n.Number < 0
	}
	return n.Kind != String || n.Text != ""
}

// Pair finds a mapping's entry.
func (n *Node) Pair(key string) *Pair {
	if n != nil && n.index != nil {
		return n.index[key]
	}
	for _, pair := range n.Entries() {
		if pair.Key.Text == key {
			return pair
		}
	}
	return nil
}

// add appends a pair, and keeps finding one by its key cheap.
func (n *Node) add(pair *Pair) {
	const searchable = 16
	n.Pairs = append(n.Pairs, pair)
	if n.index == nil && len(n.Pairs) > searchable {
		n.index = make(map[string]*Pair, cap(n.Pairs))
		for _, earlier := range n.Pairs {
			n.index[earlier.Key.Text] = earlier
		}
	} else if n.index != nil {
		n.index[pair.Key.Text] = pair
	}
}

// Get follows a path of keys.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		pair := n.Pair(key)
		if pair == nil {
			return nil
		}
		n = pair.Value
	}
	return n
}

// Entries lists a mapping's pairs, and nothing for any other node.
func (n *Node) Entries() []*Pair {
	if n == nil {
		return nil
	}
	return n.Pairs
}

// Elements lists a list's items, and nothing for any other node.
func (n *Node) Elements() []*Node {
	if n == nil {
		return nil
	}
	return n.Items
}

// Has reports whether a list holds the given string.
func (n *Node) Has(text string) bool {
	return slices.ContainsFunc(n.Elements(), func(item *Node) bool { return item.Is(String) && item.Text == text })
}

// Written is where the value stands in its parent: for an alias, the alias.
func (n *Node) Written() patch.Span {
	switch {
	case n == nil:
		return patch.Span{}
	case n.target != nil:
		return n.source
	}
	return n.Span
}

// Origin is the node that an alias names, or the node itself.
func (n *Node) Origin() *Node {
	if n != nil && n.target != nil {
		return n.target
	}
	return n
}

// Shared reports whether an edit inside the node would also show elsewhere,
// through an alias of it or of something that holds it.
func (n *Node) Shared() bool {
	for n = n.Origin(); n != nil; n = n.parent {
		if n.uses > 0 {
			return true
		}
	}
	return false
}

// Span covers the pair from its key to the end of its value.
func (p *Pair) Span() patch.Span {
	span := p.Key.source
	if p.Value.source.File == span.File {
		span.End = max(span.End, p.Value.source.End)
	}
	return span
}

// Overlay lays over on top of under, as dsh does with settings: mappings merge,
// and anything else replaces. A merged mapping is for reading only.
func Overlay(under, over *Node) *Node {
	if over == nil {
		return under
	}
	if !under.Is(Map) || !over.Is(Map) {
		return over
	}
	merged := &Node{Kind: Map, Span: over.Span}
	for _, pair := range under.Pairs {
		if higher := over.Pair(pair.Key.Text); higher != nil {
			pair = &Pair{higher.Key, Overlay(pair.Value, higher.Value)}
		}
		merged.add(pair)
	}
	for _, pair := range over.Pairs {
		if under.Pair(pair.Key.Text) == nil {
			merged.add(pair)
		}
	}
	return merged
}

// Keeps reports whether after still holds every value of before, in the same
// place. The values of keys that ignore accepts may differ.
func Keeps(before, after *Node, ignore func(key string) bool) bool {
	switch {
	case !before.IsSet():
		return true
	case !after.Is(before.Kind) || before.Text != after.Text || len(before.Items) > len(after.Items):
		return false
	}
	for i, item := range before.Items {
		if !Keeps(item, after.Items[i], ignore) {
			return false
		}
	}
	later := after.Pairs
	for _, pair := range before.Pairs {
		if ignore(pair.Key.Text) {
			continue
		}
		at := slices.IndexFunc(later, func(p *Pair) bool { return p.Key.Text == pair.Key.Text })
		if at < 0 || !Keeps(pair.Value, later[at].Value, ignore) {
			return false
		}
		later = later[at+1:]
	}
	return true
}
