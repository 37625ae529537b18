package yamldoc

import (
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/dsh-vision/dsh-vision/patch"
)

// builder turns yaml.v3's tree into Nodes, and applies dsh's rules on the way.
type builder struct {
	shadow
	file    *patch.File
	dialect Dialect
	cursor  cursor

	anchors map[string]*anchor
	weights map[*Node]int // npm yaml's measure of the aliases nested in an anchor
	values  int           // so far, counting each alias as a copy
	deepest int
}

type anchor struct {
	node   *Node // nil until its value is complete
	values int
	height int
}

const textPerValue = 100

// place is the context of a node.
type place struct {
	parent *Node
	depth  int
	after  int // where an empty value stands; 0 if yaml.v3's position is right
}

func (b *builder) build(y *yaml.Node, at place) (*Node, error) {
	start := b.cursor.offset(y.Line, y.Column)
	if y.Kind == yaml.AliasNode {
		return b.alias(start, at)
	}
	if at.depth > MaxDepth {
		return nil, b.tooDeep(start)
	}
	if at.after > 0 && isEmpty(y) && y.Anchor == "" && y.Style == 0 {
		start = at.after
	}
	content, name := skipProperties(b.file.Data, start, y)
	var named *anchor
	valuesBefore, deepestBefore := b.values, b.deepest
	if name != "" {
		named = &anchor{}
		b.anchors[name], b.deepest = named, 0
	}
	// Long text counts as several values, since aliases could multiply it.
	b.values, b.deepest = b.values+1+len(y.Value)/textPerValue, max(b.deepest, at.depth)

	n := &Node{parent: at.parent, flow: y.Style&yaml.FlowStyle != 0, source: b.file.Span(start, start), Span: b.file.Span(content, content)}
	var err error
	if y.Kind == yaml.ScalarNode {
		err = b.scalar(n, y)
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
	return n, nil
}

func (b *builder) alias(start int, at place) (*Node, error) {
	span := b.file.Span(start, wordEnd(b.file.Data, start))
	named := b.anchors[strings.TrimPrefix(span.Text(), "*")]
	if named == nil {
		return nil, b.reject(span, unknownAnchor)
	}
	if named.node == nil {
		return nil, b.limit(start, "this alias lies inside its own anchor, so the value never ends")
	}
	named.node.uses++
	if b.dialect == Settings {
		if b.weights[named.node] == 0 {
			b.weights[named.node] = b.aliasWeight(named.node)
		}
		const npmYAMLMaxAliasCount = 100
		if (named.node.uses+1)*b.weights[named.node] > npmYAMLMaxAliasCount {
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

func (b *builder) aliasWeight(n *Node) int {
	switch {
	case n.target != nil:
		return (n.target.uses + 1) * b.weights[n.target]
	case n.Kind < List:
		return 1
	}
	weight := 0
	for _, pair := range n.writtenPairs() {
		weight = max(weight, b.aliasWeight(pair.Key), b.aliasWeight(pair.Value))
	}
	for _, item := range n.Items {
		weight = max(weight, b.aliasWeight(item))
	}
	return weight
}

func (b *builder) collection(n *Node, y *yaml.Node, at place) error {
	data, start := b.file.Data, n.Span.Start
	if y.Kind == yaml.MappingNode && len(y.Content) > 0 {
		// A mapping without braces starts at its first key, which may have the anchor.
		if first := b.cursor.offset(y.Content[0].Line, y.Content[0].Column); first <= start {
			start = first
		}
	}
	n.Span = b.file.Span(start, start)
	if tagged := y.Style&yaml.TaggedStyle != 0; tagged && b.dialect == Patch && y.Tag != "!!map" && y.Tag != "!!seq" {
		return b.reject(b.file.Span(n.source.Start, start), "dsh allows no such tag on a list or mapping")
	}

	inner := place{parent: n, depth: at.depth + 1}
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
		if written := n.writtenPairs(); len(written) > 0 {
			end = written[len(written)-1].Span().End
		}
	}
	if n.bracketed() {
		end = min(skipFiller(data, end, ",:")+1, len(data))
	}
	n.Span.End = end
	return nil
}

func (b *builder) pairs(n *Node, y *yaml.Node, inner place) error {
	pairs := make([]Pair, len(y.Content)/2)
	n.Pairs = make([]*Pair, 0, len(pairs))
	var merged []*Node
	for i := range pairs {
		keyNode, valueNode := y.Content[2*i], y.Content[2*i+1]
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
		switch pairs[i] = (Pair{key, value}); {
		case b.isMergeKey(keyNode) && value.Kind == List:
			merged = append(merged, value.Items...)
		case b.isMergeKey(keyNode):
			merged = append(merged, value)
		case key.Kind < List && n.Pair(key.Text) != nil:
			return b.reject(key.source, "this key appears twice in one mapping")
		default:
			n.add(&pairs[i])
		}
	}
	if len(n.Pairs) < len(pairs) {
		for i := range pairs {
			n.written = append(n.written, &pairs[i])
		}
	}
	return b.merge(n, merged)
}

// isMergeKey is false for an ordinary `<<`, which dsh keeps as a plain key.
func (b *builder) isMergeKey(key *yaml.Node) bool {
	return b.dialect == Settings && key.Tag == "!!merge" && (b.legacy || key.Style&yaml.TaggedStyle != 0)
}

// merge adds the pairs of sources that n lacks.
func (b *builder) merge(n *Node, sources []*Node) error {
	for _, source := range sources {
		if !source.Is(Map) {
			return b.reject(source.source, "only mappings can be merged")
		}
		for _, pair := range source.Pairs {
			if n.Pair(pair.Key.Text) == nil {
				n.add(pair)
			}
		}
	}
	return nil
}

func (n *Node) writtenPairs() []*Pair {
	if n.written != nil {
		return n.written
	}
	return n.Pairs
}

// bracketed is false for the mapping in `[a: b]`, which is flow and yet has no braces.
func (n *Node) bracketed() bool {
	pairs := n.writtenPairs()
	return n.flow && (len(pairs) == 0 || pairs[0].Key.source.Start != n.Span.Start)
}

func isEmpty(y *yaml.Node) bool {
	return y.Kind == yaml.ScalarNode && y.Value == "" && y.Style&^yaml.TaggedStyle == 0
}
