package yamldoc

import (
	"bytes"
	"slices"
	"strings"

	"github.com/dsh-vision/dsh-vision/patch"
)

// Delete removes a mapping's pair. One that a merge key brought in stays.
func (n *Node) Delete(pair *Pair) patch.Edit {
	n = n.Origin()
	if !n.owns(pair) {
		return insertAt(n.Span.File, n.Span.End, "")
	}
	return n.RemoveAt(slices.Index(n.writtenPairs(), pair))
}

// RemoveAt removes a list's item or a mapping's pair, with the comment that ends
// its line. It is the inverse of Extend, except that removing the only entry
// leaves empty brackets.
func (n *Node) RemoveAt(index int) patch.Edit {
	n = n.Origin()
	entries := n.entries()
	switch {
	case len(entries) == 1:
		return n.Replace(&Node{Kind: n.Kind})
	case n.flow:
		return removeFromBrackets(entries, index)
	}
	span, f := entries[index], n.Span.File
	span.End = lineEnd(f.Data, span.End)
	_, alone := indentation(span)
	switch {
	case alone:
		span = wholeLines(span)
	case !hasComment(f, span.End, entries[1].Start): // the next entry moves up beside the dash
		span.End = entries[1].Start
	default:
		span.Start = len(bytes.TrimRight(f.Data[:span.Start], " "))
	}
	return patch.Edit{Span: span}
}

// wholeLines widens a span by its indentation and one line break: the one before
// it, as Extend added it, unless the span starts the file.
func wholeLines(span patch.Span) patch.Span {
	f := span.File
	start, end := lineStart(f, span.Start), lineEnd(f.Data, span.End)
	if start == f.Start() {
		return f.Span(start, nextLine(f.Data, end))
	}
	return f.Span(len(bytes.TrimSuffix(bytes.TrimSuffix(f.Data[:start], []byte("\n")), []byte("\r"))), end)
}

func removeFromBrackets(entries []patch.Span, index int) patch.Edit {
	span, f := entries[index], entries[index].File
	above, below := span.Start, skipFiller(f.Data, span.End, ",")
	if index > 0 {
		above = entries[index-1].End
	}
	switch comma := skipFiller(f.Data, span.End, ""); {
	case hasComment(f, above, span.Start) || hasComment(f, span.End, below):
		// Where there are comments it is no JSON, so a last comma may stay.
		if f.Data[comma] != ',' {
			break
		}
		if hasComment(f, span.End, comma) {
			return patch.Edit{Span: f.Span(span.Start, comma+1), Text: f.Span(span.End, comma).Text()}
		}
		span.End = comma + 1
	case index == 0:
		return patch.Edit{Span: f.Span(span.Start, below)}
	default:
		return patch.Edit{Span: f.Span(above, span.End)}
	}
	if _, alone := indentation(span); alone && isOneOf(f.Data[skipBlanks(f.Data, span.End)], "#\r\n") {
		span = wholeLines(span)
	}
	return patch.Edit{Span: span}
}

// Hoist replaces a block list's item by inner, a block collection nested in it.
// The items of a list take the item's place; a mapping becomes the item. It
// declines where a comment or an anchor would be lost.
func (n *Node) Hoist(index int, inner *Node) (patch.Edit, bool) {
	n = n.Origin()
	if n.flow || inner.flow || inner.target != nil || inner.Kind < List || inner.Shared() {
		return patch.Edit{}, false
	}
	span, f := n.entries()[index], n.Span.File
	if inner.Span.Start < span.Start || inner.Span.End > span.End || hasComment(f, span.Start, inner.Span.Start) || hasComment(f, inner.Span.End, span.End) {
		return patch.Edit{}, false
	}
	text, indent := inner.Span.Text(), column(span)
	if inner.Kind == Map {
		text, indent = "- "+text, indent+2
	}
	surplus := column(inner.Span) - indent
	if surplus < 0 {
		return patch.Edit{}, false
	}
	spaces := strings.Repeat(" ", surplus)
	return patch.Edit{Span: span, Text: strings.NewReplacer("\n"+spaces, "\n", "\r"+spaces, "\r").Replace(text)}, true
}
