package yamldoc

import (
	"slices"
	"strings"

	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/jsondoc"
)

// Replace puts value in the node's place. An alias is replaced itself, and an
// anchor stays.
func (n *Node) Replace(value *Node) patch.Edit { return apartFromComment(n.replace(value)) }

func (n *Node) replace(value *Node) patch.Edit {
	s, span := styleAt(n), n.source // the tag goes with the old value
	anchor := n.anchor()
	if anchor != "" {
		anchor += " "
	}
	isBlock := n.target == nil && n.Kind >= List && !n.flow
	switch {
	case isBlock && n.Kind == value.Kind && len(value.Pairs)+len(value.Items) > 0:
		return patch.Edit{Span: n.Span, Text: s.block(value, column(n.Span))}
	case n.parent == nil:
		return n.replaceDocument(value, s)
	case n.parent.Is(Map):
		return n.replaceValue(anchor, value, s)
	case n.parent.flow || fitsInline(value) || anchor != "" || byteAt(span.File.Data, span.Start-1) == '\t':
		return spaced(span, anchor+s.inline(value))
	case span.Start == span.End:
		return spaced(span, s.block(value, column(span)+1))
	}
	return patch.Edit{Span: span, Text: s.block(value, column(span))}
}

// replaceValue writes from the colon on, so that a value below its key can move up
// beside it, and a block can start below.
func (n *Node) replaceValue(anchor string, value *Node, s style) patch.Edit {
	f, span := n.Span.File, n.source
	pairs := n.parent.writtenPairs()
	key := pairs[slices.IndexFunc(pairs, func(pair *Pair) bool { return pair.Value == n || pair.Key == n })].Key
	colon := skipFiller(f.Data, key.source.End, "")
	switch {
	case key == n:
		return patch.Edit{Span: span, Text: anchor + s.inline(value)}
	case byteAt(f.Data, colon) != ':': // `{input}` and `? input` have no colon yet
		if n.parent.flow {
			return patch.Edit{Span: span, Text: ": " + s.inline(value)}
		}
		return insertAt(f, lineEnd(f.Data, span.End), s.lineAt(column(n.parent.Span))+": "+s.inline(value))
	case n.parent.flow && s.json && key.quote != 0 && span.Start < span.End:
		return patch.Edit{Span: span, Text: anchor + s.inline(value)}
	case n.parent.flow:
		return spaced(span, anchor+s.inline(value))
	case hasComment(f, colon, span.Start):
		return patch.Edit{Span: span, Text: strings.Repeat(" ", max(column(n.parent.Span)+s.step-column(span), 0)) + anchor + s.inline(value)}
	case !fitsInline(value) && byteAt(f.Data, span.End) != '#':
		comment := f.Span(span.End, lineEnd(f.Data, span.End))
		return patch.Edit{Span: f.Span(colon+1, comment.End), Text: strings.TrimRight(" "+anchor, " ") + comment.Text() + s.afterColon(value, column(n.parent.Span))}
	case lineEnd(f.Data, colon) < span.Start:
		span.Start = colon + 1
	}
	return spaced(span, anchor+s.inline(value))
}

// spaced keeps text apart from a dash or a colon that it would touch.
func spaced(span patch.Span, text string) patch.Edit {
	if isOneOf(byteAt(span.File.Data, span.Start-1), ":-") || span.Start == span.End {
		text = " " + text
	}
	return patch.Edit{Span: span, Text: text}
}

// apartFromComment minds a `#` that js-yaml allows right after a bracket or a quote.
func apartFromComment(edit patch.Edit) patch.Edit {
	if byteAt(edit.Span.File.Data, edit.Span.End) == '#' {
		edit.Text += " "
	}
	return edit
}

// anchor is the node's `&name`, or "".
func (n *Node) anchor() string {
	data := n.Span.File.Data
	for at := n.source.Start; n.target == nil && at < n.Span.Start; at = skipFiller(data, max(wordEnd(data, at), at+1), "") {
		if data[at] == '&' {
			return string(data[at:wordEnd(data, at)])
		}
	}
	return ""
}

// replaceDocument fills an empty file, or replaces a whole value such as the
// `[]` that a patch file starts with.
func (n *Node) replaceDocument(value *Node, s style) patch.Edit {
	f, span := n.Span.File, n.source
	s.json = s.json || strings.HasSuffix(f.Path, ".json")
	text := s.inline(value)
	if !s.json && !fitsInline(value) && (span.Start == span.End || column(span) == 0) {
		text = s.block(value, 0)
	}
	if span.Start < span.End {
		return patch.Edit{Span: span, Text: text}
	}
	if column(span) > 0 {
		text = s.newline() + text
	}
	return patch.Edit{Span: span, Text: text + s.newline()}
}

// Substitute replaces a mapping's pair by the pairs of others.
func (n *Node) Substitute(pair *Pair, others *Node) patch.Edit {
	return apartFromComment(n.Origin().substitute(pair, others))
}

func (n *Node) substitute(pair *Pair, others *Node) patch.Edit {
	s := styleAt(n)
	switch {
	case len(others.Pairs) == 0:
		return n.Delete(pair)
	case !n.owns(pair):
		return n.Extend(others)
	case !n.flow:
		return patch.Edit{Span: n.entries()[slices.Index(n.writtenPairs(), pair)], Text: s.block(others, column(n.Span))}
	case !n.bracketed():
		return patch.Edit{Span: n.Span, Text: s.inline(others)}
	}
	gap := s.gap()
	if lead, alone := indentation(pair.Span()); alone {
		gap = s.newline() + lead
	}
	return patch.Edit{Span: pair.Span(), Text: s.inlineEntries(others, gap)}
}

// Rename changes a pair's key, and keeps its quotes.
func (p *Pair) Rename(key string) patch.Edit { return p.Key.Respell(key) }

// Respell changes a string, and keeps its quotes. It adds them where text needs them.
func (n *Node) Respell(text string) patch.Edit {
	switch quoted := jsondoc.Quote(text); {
	case n.quote == '\'' && quoted == `"`+text+`"`:
		text = "'" + strings.ReplaceAll(text, "'", "''") + "'"
	case n.quote != 0 || !isPlain(text):
		text = quoted
	}
	if n.quote == 0 {
		return spaced(n.Written(), text)
	}
	return patch.Edit{Span: n.Written(), Text: text}
}
