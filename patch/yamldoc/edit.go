package yamldoc

import (
	"bytes"
	"slices"
	"strings"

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

// Replace puts value in the node's place. An alias is replaced itself, and an
// anchor stays.
func (n *Node) Replace(value *Node) patch.Edit {
	s, data := styleAt(n), n.Span.File.Data
	span := n.Written()
	if n.target == nil && !bytes.ContainsRune(data[n.source.Start:n.Span.Start], '&') {
		span = n.source // the tag goes with the old value
	}
	switch {
	case n.parent == nil:
		return n.replaceDocument(value, s)
	case n.parent.flow || fitsInline(value) || n.parent.Is(List):
		return n.replaceInline(span, s.inline(value))
	}
	// The new block goes below the line, after any comment on it.
	span.Start = len(bytes.TrimRight(data[:span.Start], " \t"))
	if byteAt(data, span.Start-1) != ':' {
		return n.replaceInline(n.Written(), s.inline(value))
	}
	comment := string(data[span.End:lineEnd(data, span.End)])
	span.End += len(comment)
	return patch.Edit{Span: span, Text: comment + s.afterColon(value, column(n.parent.Span))}
}

func (n *Node) replaceInline(span patch.Span, text string) patch.Edit {
	data := span.File.Data
	switch {
	case span.Start == span.End && n.parent.Is(Map) && n.parent.flow && n.source.Start == span.Start && byteAt(data, span.Start-1) != ':':
		text = ": " + text // `{input}` has no colon yet
	case span.Start == span.End:
		text = " " + text
	case n.target == nil && n.Kind == List && !n.flow && n.parent.Is(Map) && column(span) <= column(n.parent.Span):
		text = "  " + text // only a dash may stand level with its key
	}
	return patch.Edit{Span: span, Text: text}
}

// replaceDocument fills an empty file, or replaces a whole value such as the
// `[]` that a patch file starts with.
func (n *Node) replaceDocument(value *Node, s style) patch.Edit {
	f, span := n.Span.File, n.Span
	text := s.inline(value)
	if strings.HasSuffix(f.Path, ".json") {
		s.json = true
		text = s.inline(value)
	} else if !fitsInline(value) && (span.Start == span.End || column(span) == 0) {
		text = s.block(value, 0)
	}
	if span.Start < span.End {
		return patch.Edit{Span: span, Text: text}
	}
	if lineStart(f, len(f.Data)) < len(f.Data) {
		text = s.newline + text
	}
	return patch.Edit{Span: f.Span(len(f.Data), len(f.Data)), Text: text + s.newline}
}

// insert adds the entries of more after the entry that spans previous.
func (n *Node) insert(previous patch.Span, more *Node) patch.Edit {
	s, f := styleAt(n), previous.File
	if !n.flow {
		at := lineEnd(f.Data, previous.End)
		return patch.Edit{Span: f.Span(at, at), Text: s.lineAt(column(n.Span)) + s.block(more, column(n.Span))}
	}
	separator := "," + s.gap()
	if lead, alone := indentation(previous); alone {
		separator = "," + s.newline + lead
	}
	var text strings.Builder
	for _, pair := range more.Pairs {
		text.WriteString(separator + s.inlinePair(pair))
	}
	for _, item := range more.Items {
		text.WriteString(separator + s.inline(item))
	}
	if !n.bracketed() {
		return patch.Edit{Span: n.Span, Text: "{" + n.Span.Text() + text.String() + "}"}
	}
	return patch.Edit{Span: f.Span(previous.End, previous.End), Text: text.String()}
}

// Substitute replaces a mapping's pair by the pairs of others.
func (n *Node) Substitute(pair *Pair, others *Node) patch.Edit {
	n = n.Origin()
	s := styleAt(n)
	switch {
	case len(others.Pairs) == 0:
		return n.Delete(pair)
	case n.flow:
		braced := s.inline(others)
		return patch.Edit{Span: pair.Span(), Text: braced[1 : len(braced)-1]}
	}
	return patch.Edit{Span: pair.Span(), Text: s.block(others, column(n.Span))}
}

// Rename changes a pair's key, and keeps its quotes.
func (p *Pair) Rename(key string) patch.Edit { return p.Key.Respell(key) }

// Respell changes a string to text that needs no escapes, and keeps its quotes.
func (n *Node) Respell(text string) patch.Edit {
	if n.quote != 0 {
		text = string(n.quote) + text + string(n.quote)
	}
	return patch.Edit{Span: n.Written(), Text: text}
}

// Delete removes a mapping's pair.
func (n *Node) Delete(pair *Pair) patch.Edit {
	n = n.Origin()
	return n.RemoveAt(slices.Index(n.entries(), pair.Span()))
}

// RemoveAt removes a list's item or a mapping's pair. It is the inverse of
// Extend, except that removing the only entry leaves empty brackets.
func (n *Node) RemoveAt(index int) patch.Edit {
	n = n.Origin()
	entries := n.entries()
	span, data := entries[index], n.Span.File.Data
	_, alone := indentation(span)
	switch {
	case len(entries) == 1:
		return n.Replace(&Node{Kind: n.Kind})
	case !n.flow && alone && lineStart(span.File, span.Start) > span.File.Start():
		// The line break before the entry goes with it, as Extend added it.
		above := bytes.TrimSuffix(data[:lineStart(span.File, span.Start)], []byte("\n"))
		span.Start, span.End = len(bytes.TrimSuffix(above, []byte("\r"))), lineEnd(data, span.End)
	case index == 0:
		span.End = entries[1].Start
	default:
		span.Start = entries[index-1].End
	}
	return patch.Edit{Span: span}
}

// Hoist replaces a block list's item by inner, a block collection nested in it.
// The items of a list take the item's place; a mapping becomes the item.
func (n *Node) Hoist(index int, inner *Node) (patch.Edit, bool) {
	if n.flow || inner.flow || inner.target != nil || inner.Kind < List {
		return patch.Edit{}, false
	}
	span := n.entries()[index]
	text, indent := inner.Span.Text(), column(span)
	if inner.Kind == Map {
		text, indent = "- "+text, indent+2
	}
	surplus := "\n" + strings.Repeat(" ", max(column(inner.Span)-indent, 0))
	dropsComment := strings.Contains(span.File.Span(span.Start, inner.Span.Start).Text(), "#")
	return patch.Edit{Span: span, Text: strings.ReplaceAll(text, surplus, "\n")}, !dropsComment
}

// entries spans the pairs or items written in the collection, with their dashes.
func (n *Node) entries() []patch.Span {
	var spans []patch.Span
	for _, pair := range n.Pairs {
		if n.owns(pair) {
			spans = append(spans, pair.Span())
		}
	}
	dash := n.Span.Start
	for _, item := range n.Items {
		span := item.source
		if !n.flow {
			span.Start, dash = dash, skipFiller(span.File.Data, span.End, "")
		}
		spans = append(spans, span)
	}
	return spans
}

// owns is false for a pair that a merge key brought in.
func (n *Node) owns(pair *Pair) bool { return pair != nil && pair.Key.parent == n }

func column(span patch.Span) int { return span.Start - lineStart(span.File, span.Start) }

// indentation is the blank text before span on its line, if nothing else precedes it.
func indentation(span patch.Span) (lead string, alone bool) {
	f := span.File
	start := len(bytes.TrimRight(f.Data[:span.Start], " \t"))
	return string(f.Data[start:span.Start]), start <= f.Start() || isOneOf(f.Data[start-1], "\r\n")
}
