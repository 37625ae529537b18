package jsondoc

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/dsh-vision/dsh-vision/patch"
)

// Quote is text as a JSON string, with <, > and & left as they are.
func Quote(text string) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes, and a Builder never fails
	return strings.TrimSuffix(out.String(), "\n")
}

// Replace puts source, which must be JSON, in the value's place.
func (v Value) Replace(source string) patch.Edit { return patch.Edit{Span: v.Span(), Text: source} }

// Set gives an object's key the JSON value source, adding the key last if it is new.
func (v Value) Set(key, source string) patch.Edit {
	if old := v.Get(key); old.Exists() {
		return old.Replace(source)
	}
	colon := ": "
	if members := v.Members(); len(members) > 0 {
		colon = v.file.Span(members[0].KeySpan.End, members[0].Value.Span().Start).Text()
	}
	return v.add(Quote(key) + colon + source)
}

// Append adds the JSON value source to the end of an array.
func (v Value) Append(source string) patch.Edit { return v.add(source) }

// Delete removes an object's key, and reports whether it was there. It is the
// exact inverse of the Set that added it.
func (v Value) Delete(key string) (patch.Edit, bool) {
	for i, member := range slices.Backward(v.Members()) {
		if member.Key == key {
			return v.RemoveAt(i), true
		}
	}
	return patch.Edit{}, false
}

// RemoveAt removes an array's item or an object's member, with its comma.
func (v Value) RemoveAt(index int) patch.Edit {
	entries := v.entries()
	span := entries[index]
	switch {
	case index > 0:
		span.Start = entries[index-1].End
	case len(entries) > 1:
		span.End = entries[1].Start
	default:
		span.Start = v.Span().Start + 1
	}
	return patch.Edit{Span: span}
}

// add lays a new entry out like the last one.
func (v Value) add(source string) patch.Edit {
	entries := v.entries()
	if len(entries) == 0 {
		at := v.Span().Start + 1
		return patch.Edit{Span: v.file.Span(at, at), Text: source}
	}
	last := entries[len(entries)-1]
	gap := v.file.Data[len(bytes.TrimRight(v.file.Data[:last.Start], whitespace)):last.Start]
	return patch.Edit{Span: v.file.Span(last.End, last.End), Text: "," + string(gap) + source}
}

func (v Value) entries() []patch.Span {
	var spans []patch.Span
	for _, member := range v.Members() {
		spans = append(spans, v.file.Span(member.KeySpan.Start, member.Value.Span().End))
	}
	for _, item := range v.Items() {
		spans = append(spans, item.Span())
	}
	return spans
}
