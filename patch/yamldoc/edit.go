package yamldoc

import (
	"github.com/dsh-vision/dsh-vision/patch"
)

// The editing methods take nodes that Parse returned. Inside an alias they edit
// the anchored value, so check Shared first.

// Set gives a mapping's key a value. A new key goes after the key named after,
// or last if there is none.
func (n *Node) Set(key string, value *Node, after string) patch.Edit {
	n = n.Origin()
	if pair := n.Pair(key); n.owns(pair) {
		return pair.Value.Replace(value)
	}
	if pair := n.Pair(after); n.owns(pair) {
		return n.insert(pair.Span(), MapOf(Field(key, value)))
	}
	return n.Extend(MapOf(Field(key, value)))
}

// Extend adds the pairs or items of more to the end of a mapping or list. An
// empty value or empty brackets become more itself.
func (n *Node) Extend(more *Node) patch.Edit {
	if entries := n.Origin().entries(); len(entries) > 0 {
		return n.Origin().insert(entries[len(entries)-1], more)
	}
	return n.Replace(more)
}

// insert adds the entries of more after the entry that spans previous.
func (n *Node) insert(previous patch.Span, more *Node) patch.Edit {
	s, f := styleAt(n), previous.File
	switch {
	case len(more.Pairs)+len(more.Items) == 0:
		return insertAt(f, previous.End, "")
	case !n.flow:
		return insertAt(f, lineEnd(f.Data, previous.End), s.lineAt(column(n.Span))+s.block(more, column(n.Span)))
	case !n.bracketed():
		return patch.Edit{Span: n.Span, Text: "{" + n.Span.Text() + ", " + s.inlineEntries(more, " ") + "}"}
	}
	lead, alone := indentation(previous)
	if !alone {
		return insertAt(f, previous.End, ","+s.gap()+s.inlineEntries(more, s.gap()))
	}
	lines := s.newline() + lead + s.inlineEntries(more, s.newline()+lead)
	// A comment stays on the line of the entry that it is about.
	switch next := skipBlanks(f.Data, previous.End); {
	case f.Data[next] == ',' && byteAt(f.Data, skipBlanks(f.Data, next+1)) == '#':
		return insertAt(f, lineEnd(f.Data, next), lines+",")
	case f.Data[next] == '#':
		comment := f.Span(previous.End, lineEnd(f.Data, next))
		return patch.Edit{Span: comment, Text: "," + comment.Text() + lines}
	}
	return insertAt(f, previous.End, ","+lines)
}

func insertAt(f *patch.File, at int, text string) patch.Edit {
	return patch.Edit{Span: f.Span(at, at), Text: text}
}

// entries spans the pairs or items written in the collection, with their dashes.
func (n *Node) entries() []patch.Span {
	var spans []patch.Span
	add := func(span patch.Span) {
		if !n.flow { // a dash or a question mark may precede it
			span.Start = n.Span.Start
			if len(spans) > 0 {
				span.Start = skipFiller(span.File.Data, spans[len(spans)-1].End, "")
			}
		}
		spans = append(spans, span)
	}
	for _, pair := range n.writtenPairs() {
		add(pair.Span())
	}
	for _, item := range n.Items {
		add(item.source)
	}
	return spans
}

// owns is false for a pair that a merge key brought in.
func (n *Node) owns(pair *Pair) bool { return pair != nil && pair.Key.parent == n }
