// Package jsondoc reads JSON with positions, and edits it by splicing bytes in
// the file's own style.
package jsondoc

import (
	"encoding/json"
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/dsh-vision/dsh-vision/patch"
)

// Value is a JSON value and its place in a file. The zero Value stands for one
// that is absent, and every reading method accepts it.
type Value struct {
	file *patch.File
	raw  gjson.Result
}

// Member is an object's key and value.
type Member struct {
	Key     string
	KeySpan patch.Span
	Value   Value
}

// Parse reads strict JSON after an optional byte order mark. Its errors are
// *patch.SyntaxError.
func Parse(f *patch.File) (Value, error) {
	if err := f.CheckEncoding(); err != nil {
		return Value{}, err
	}
	text := f.Data[f.Start():]
	if !json.Valid(text) {
		return Value{}, syntaxError(f, json.Unmarshal(text, new(json.RawMessage)))
	}
	trimmed := strings.TrimLeft(string(text), whitespace)
	root := gjson.Parse(strings.TrimRight(trimmed, whitespace))
	root.Index = len(f.Data) - len(trimmed)
	return Value{f, root}, nil
}

const whitespace = " \t\r\n"

func syntaxError(f *patch.File, err error) error {
	at := f.Start()
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		at += max(int(syntax.Offset)-1, 0)
	}
	reason := err.Error()
	before, rest := strings.TrimRight(string(f.Data[f.Start():at]), whitespace), string(f.Data[at:])
	switch {
	case before == "" && strings.Trim(rest, whitespace) == "":
		reason = "the file is empty"
	case strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*"):
		reason = "JSON allows no comments"
	case strings.HasSuffix(before, ",") && (strings.HasPrefix(rest, "}") || strings.HasPrefix(rest, "]")):
		reason, at = "JSON allows no comma after the last item", f.Start()+len(before)-1
	case strings.HasPrefix(rest, "“") || strings.HasPrefix(rest, "”"):
		reason = `JSON needs straight quotes (")`
	}
	return &patch.SyntaxError{Span: f.Span(at, min(at+1, len(f.Data))), Reason: "not valid JSON: " + reason}
}

// Exists reports whether the value is present. A null is.
func (v Value) Exists() bool { return v.file != nil }

// IsObject reports whether the value is an object.
func (v Value) IsObject() bool { return v.raw.IsObject() }

// IsArray reports whether the value is an array.
func (v Value) IsArray() bool { return v.raw.IsArray() }

// IsNull reports whether the value is present and null.
func (v Value) IsNull() bool { return v.Exists() && v.raw.Type == gjson.Null }

// IsString reports whether the value is a string.
func (v Value) IsString() bool { return v.raw.Type == gjson.String }

// Text is the value if it is a string, and otherwise "".
func (v Value) Text() string { return v.raw.Str }

// Bool is the value, and whether it is a boolean.
func (v Value) Bool() (value, ok bool) { return v.raw.Type == gjson.True, v.raw.IsBool() }

// Span covers the value's source, with any quotes or brackets.
func (v Value) Span() patch.Span {
	if !v.Exists() {
		return patch.Span{}
	}
	return v.file.Span(v.raw.Index, v.raw.Index+len(v.raw.Raw))
}

// Get follows a path of keys. Of two equal keys the last wins, as in JavaScript.
func (v Value) Get(keys ...string) Value {
	for _, key := range keys {
		var found Value
		for _, member := range v.Members() {
			if member.Key == key {
				found = member.Value
			}
		}
		v = found
	}
	return v
}

// Members lists an object's members in source order, repeated keys included.
func (v Value) Members() []Member {
	if !v.IsObject() {
		return nil
	}
	var members []Member
	v.raw.ForEach(func(key, value gjson.Result) bool {
		members = append(members, Member{key.Str, Value{v.file, key}.Span(), Value{v.file, value}})
		return true
	})
	return members
}

// Items lists an array's items.
func (v Value) Items() []Value {
	if !v.IsArray() {
		return nil
	}
	var items []Value
	v.raw.ForEach(func(_, item gjson.Result) bool {
		items = append(items, Value{v.file, item})
		return true
	})
	return items
}
