package yamldoc

import (
	"bytes"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/dsh-vision/dsh-vision/patch"
)

// builder turns yaml.v3's tree into Nodes, and applies dsh's rules on the way.
type builder struct {
	file    *patch.File
	dialect Dialect
	swapped bool // the shadow holds stand-ins
	legacy  bool // %YAML 1.1 is in force
	cursor  *cursor

	anchors map[*yaml.Node]*anchor
	values  int // so far, counting each alias as a copy
	deepest int
}

type anchor struct {
	node   *Node // nil until its value is complete
	values int
	height int
	weight int // npm yaml's measure of nested aliases
}

// place is the context of a node.
type place struct {
	parent *Node
	depth  int
	indent int // of the nearest block collection
	after  int // where an empty value stands; 0 if yaml.v3's position is right
}

func (b *builder) build(y *yaml.Node, at place) (*Node, error) {
	start := b.cursor.offset(y.Line, y.Column)
	if y.Kind == yaml.AliasNode {
		return b.alias(y, start, at)
	}
	if at.depth > MaxDepth {
		return nil, b.tooDeep(start)
	}
	var named *anchor
	valuesBefore, deepestBefore := b.values, b.deepest
	if y.Anchor != "" {
		named = &anchor{}
		b.anchors[y], b.deepest = named, 0
	}
	b.values, b.deepest = b.values+1, max(b.deepest, at.depth)

	n := &Node{parent: at.parent, flow: y.Style&yaml.FlowStyle != 0, source: b.file.Span(start, start)}
	var err error
	if y.Kind == yaml.ScalarNode {
		err = b.scalar(n, y, at)
	} else {
		err = b.collection(n, y, at)
	}
	if err != nil {
		return nil, err
	}
	n.source.End = n.Span.End
	if named != nil {
		*named = anchor{node: n, values: b.values - valuesBefore, height: b.deepest - at.depth}
		b.deepest = max(b.deepest, deepestBefore)
	}
	return n, b.checkLayout(n, at)
}

func (b *builder) alias(y *yaml.Node, start int, at place) (*Node, error) {
	named := b.anchors[y.Alias]
	if named.node == nil {
		return nil, b.limit(start, "this alias lies inside its own anchor, so the value never ends")
	}
	span := b.file.Span(start, advance(b.file.Data, start, 1+len(y.Value)))
	named.node.uses++
	if b.dialect == Settings {
		if named.weight == 0 {
			named.weight = b.aliasWeight(y.Alias)
		}
		const npmYAMLMaxAliasCount = 100
		if (named.node.uses+1)*named.weight > npmYAMLMaxAliasCount {
			return nil, b.reject(span, "too many aliases: dsh stops at %d uses of an anchor, multiplied through nested ones", npmYAMLMaxAliasCount)
		}
	}
	if b.values += named.values; b.values > MaxValues {
		return nil, b.tooMany(start)
	}
	if b.deepest = max(b.deepest, at.depth+named.height); b.deepest > MaxDepth {
		return nil, b.tooDeep(start)
	}
	n := *named.node
	n.parent, n.target, n.source, n.uses = at.parent, named.node, span, 0
	return &n, nil
}

func (b *builder) aliasWeight(y *yaml.Node) int {
	switch y.Kind {
	case yaml.AliasNode:
		return (b.anchors[y.Alias].node.uses + 1) * b.anchors[y.Alias].weight
	case yaml.ScalarNode:
		return 1
	}
	weight := 0
	for _, child := range y.Content {
		weight = max(weight, b.aliasWeight(child))
	}
	return weight
}

func (b *builder) collection(n *Node, y *yaml.Node, at place) error {
	data := b.file.Data
	start := skipProperties(data, n.source.Start, y)
	if y.Kind == yaml.MappingNode && len(y.Content) > 0 {
		// A mapping without braces starts at its first key, which may have the anchor.
		if first := b.cursor.offset(y.Content[0].Line, y.Content[0].Column); !n.flow || first <= start {
			start = first
		}
	}
	n.Span = b.file.Span(start, start)
	if tagged := y.Style&yaml.TaggedStyle != 0; tagged && b.dialect == Patch && y.Tag != "!!map" && y.Tag != "!!seq" {
		return b.reject(b.file.Span(n.source.Start, start), "dsh allows no such tag on a list or mapping")
	}

	inner := place{parent: n, depth: at.depth + 1, indent: at.indent}
	if !n.flow {
		inner.indent = start - lineStart(b.file, start)
	}
	end := start + 1
	if y.Kind == yaml.SequenceNode {
		n.Kind, n.Items = List, make([]*Node, len(y.Content))
		for i, child := range y.Content {
			item, err := b.build(child, inner)
			if err != nil {
				return err
			}
			n.Items[i], end = item, item.source.End
		}
	} else {
		n.Kind = Map
		if err := b.pairs(n, y, inner); err != nil {
			return err
		}
		if len(n.Pairs) > 0 {
			end = n.Pairs[len(n.Pairs)-1].Span().End
		}
	}
	if n.bracketed() {
		end = min(skipFiller(data, end, ",:")+1, len(data))
	}
	n.Span.End = end
	return b.merge(n, y)
}

func (b *builder) pairs(n *Node, y *yaml.Node, inner place) error {
	pairs := make([]Pair, len(y.Content)/2)
	n.Pairs = make([]*Pair, 0, len(pairs))
	seen := make(map[string]bool, len(pairs))
	for i := range pairs {
		keyNode, valueNode := y.Content[2*i], y.Content[2*i+1]
		if n.flow && keyNode.Style == 0 && isEmpty(valueNode) {
			keyNode.Value = strings.TrimSuffix(keyNode.Value, ":") // yaml.v3 reads `{off:, x: 1}` as the key `off:`
		}
		inner.after = 0
		key, err := b.build(keyNode, inner)
		if err != nil {
			return err
		}
		inner.after = key.source.End
		if colon := skipFiller(b.file.Data, key.source.End, ""); byteAt(b.file.Data, colon) == ':' {
			inner.after = colon + 1
		}
		value, err := b.build(valueNode, inner)
		if err != nil {
			return err
		}
		if seen[key.Text] && key.Kind < List && !b.isMergeKey(keyNode) {
			return b.reject(key.source, "this key appears twice in one mapping")
		}
		seen[key.Text], pairs[i] = true, Pair{key, value}
		n.Pairs = append(n.Pairs, &pairs[i])
	}
	return nil
}

// isMergeKey is false for an ordinary `<<`, which dsh keeps as a plain key.
func (b *builder) isMergeKey(key *yaml.Node) bool {
	return b.dialect == Settings && key.Tag == "!!merge" && (b.legacy || key.Style&yaml.TaggedStyle != 0)
}

// merge replaces each merge key by the pairs that it names and n lacks.
func (b *builder) merge(n *Node, y *yaml.Node) error {
	var sources []*Node
	own := n.Pairs[:0]
	for i, pair := range n.Pairs {
		switch {
		case !b.isMergeKey(y.Content[2*i]):
			own = append(own, pair)
		case pair.Value.Is(List):
			sources = append(sources, pair.Value.Items...)
		default:
			sources = append(sources, pair.Value)
		}
	}
	n.Pairs = own
	for _, source := range sources {
		if !source.Is(Map) {
			return b.reject(source.source, "only mappings can be merged")
		}
		for _, pair := range source.Pairs {
			if n.Pair(pair.Key.Text) == nil {
				n.Pairs = append(n.Pairs, pair)
			}
		}
	}
	return nil
}

// checkLayout applies the rules that npm's yaml has and yaml.v3 lacks, for
// brackets and quotes.
func (b *builder) checkLayout(n *Node, at place) error {
	if b.dialect != Settings || !n.bracketed() && n.quote == 0 {
		return nil
	}
	data := b.file.Data
	if byteAt(data, n.Span.End) == '#' {
		return b.reject(b.file.Span(n.Span.End, n.Span.End+1), "a comment needs a space before its `#`")
	}
	if at.indent < 0 || at.parent.flow {
		return nil
	}
	for i := n.Span.Start; ; {
		next := bytes.IndexByte(data[i:n.Span.End], '\n')
		if next < 0 {
			return nil
		}
		i += next + 1
		indent := len(data[i:]) - len(bytes.TrimLeft(data[i:], " "))
		first := byteAt(bytes.TrimLeft(data[i+indent:], " \t"), 0)
		closes := n.flow && i+indent == n.Span.End-1 && indent == at.indent
		if indent <= at.indent && !closes && !isBlank(first) && (first != '#' || !n.flow) {
			return b.reject(b.file.Span(i+indent, i+indent+1), "this line continues a value, so it must be indented further than that value's key")
		}
	}
}

// bracketed is false for the mapping in `[a: b]`, which is flow and yet has no braces.
func (n *Node) bracketed() bool {
	return n.flow && (len(n.Pairs) == 0 || n.Pairs[0].Key.source.Start != n.Span.Start)
}

func isEmpty(y *yaml.Node) bool {
	return y.Kind == yaml.ScalarNode && y.Value == "" && y.Style&^yaml.TaggedStyle == 0
}
