package detect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/diag"
	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

// repairFault offers a fix where only one reading of the mistake is possible.
func (e *exam) repairFault(f *finding, fault *dsh.Fault) {
	layer := e.home.LayerOf(fault.Span)
	if !layer.Editable() {
		return
	}
	switch fault.Kind {
	case dsh.BadModality:
		e.repairModalities(f, fault)
	case dsh.BadOverrides:
		e.repairOverrides(f, fault)
	case dsh.EmptyPatch:
		f.mend(revives, "add an empty list, `[]`", layer.Root.Replace(yamldoc.ListOf()))
	case dsh.BadSyntax:
		if brackets, ok := leftoverBrackets(layer); ok {
			f.Message = "dsh will not start: items follow the `[]` that the file was created with"
			f.Span = brackets
			f.mend(revives, "remove the `[]`", patch.Edit{Span: wholeLineIfAlone(brackets)})
		}
	default:
	}
	if f.step != nil {
		f.step.about = subject{fault.Route, fault.ID}
	}
}

// leftoverBrackets finds a line of `[]` without which a patch file is a list.
func leftoverBrackets(layer *dsh.Layer) (patch.Span, bool) {
	f := layer.File
	for number := 1; layer.Kind != dsh.SettingsLayer && number <= f.LineAt(len(f.Data)); number++ {
		line := f.Line(number)
		if content, _, _ := strings.Cut(line.Text(), "#"); strings.TrimRight(content, " \t") == "[]" {
			without := &patch.File{Data: slices.Concat(f.Data[:line.Start], f.Data[line.Start+2:])}
			root, err := yamldoc.Parse(without, yamldoc.Patch)
			return f.Span(line.Start, line.Start+2), err == nil && root.Is(yamldoc.List)
		}
	}
	return patch.Span{}, false
}

func wholeLineIfAlone(span patch.Span) patch.Span {
	f := span.File
	if number := f.LineAt(span.Start); strings.TrimSpace(f.Line(number).Text()) == span.Text() {
		span.End = max(f.Line(number+1).Start, f.Line(number).End)
	}
	return span
}

func (e *exam) repairModalities(f *finding, fault *dsh.Fault) {
	key, value := fault.Pair.Key.Text, fault.Pair.Value
	meant, ok := meantModalities(value)
	if !ok {
		return
	}
	if len(meant) == 0 {
		// Writing `[text]` would pass for the user's choice, and keep images off for good.
		if owner := e.owner(fault.Pair); owner != nil {
			f.mend(revives, "remove `"+key+"`, which declares nothing", owner.Delete(fault.Pair))
		}
		return
	}
	if id, evidence, found := e.textOnlyUnder(fault); found && slices.Contains(meant, dsh.Image) {
		f.Notes = append(f.Notes, diag.Note{Kind: "evidence", Text: id + " does not see: " + evidence.Reason})
		f.Help = "write `[text]` here, or `[text, image]` if you know better"
		return
	}
	f.mend(revives, fmt.Sprintf("write `%s: [%s]`", key, strings.Join(meant, ", ")), rewriteList(value, meant)...)
}

// textOnlyUnder finds a model that a mended declaration would falsely give images.
func (e *exam) textOnlyUnder(fault *dsh.Fault) (string, Evidence, bool) {
	ids := []string{fault.ID}
	if fault.ID == "" {
		ids = inheritingIDs(fault.Owner)
	}
	for _, id := range ids {
		if evidence := e.weighWritten(subject{fault.Route, id}); evidence.Sees == No {
			return id, evidence, true
		}
	}
	return "", Evidence{}, false
}

// meantModalities reads a list of modalities as its author meant it. Words for
// what dsh cannot take drop out; any other word leaves the meaning open.
func meantModalities(value *yamldoc.Node) (meant []string, ok bool) {
	words, ok := modalityWords(value)
	if value.Is(yamldoc.String) && slices.Contains(words, dsh.Image) {
		meant = []string{dsh.Text} // `input: image` means "images too"
	}
	for _, word := range words {
		switch word {
		case dsh.Text, dsh.Image:
			if !slices.Contains(meant, word) {
				meant = append(meant, word)
			}
		case "video", "audio", "pdf", "file", "document":
		default:
			return nil, false
		}
	}
	return meant, ok
}

// rewriteList makes a list hold the wanted words with the least change: it
// respells items in place, or adds or removes one, before it replaces the list.
func rewriteList(list *yamldoc.Node, wanted []string) []patch.Edit {
	have := make([]string, len(list.Items))
	for i, item := range list.Items {
		have[i] = item.Str()
	}
	isOwn := list.Origin() == list && len(have) > 0 && !slices.Contains(have, "")
	switch {
	case isOwn && len(have) == len(wanted):
		var edits []patch.Edit
		for i, item := range list.Items {
			if have[i] != wanted[i] {
				edits = append(edits, item.Respell(wanted[i]))
			}
		}
		return edits
	case isOwn && len(have) < len(wanted) && slices.Equal(have, wanted[:len(have)]):
		return []patch.Edit{list.Extend(yamldoc.Strings(wanted[len(have):]...))}
	case isOwn && len(have) == len(wanted)+1:
		for i := range slices.Backward(have) {
			if slices.Equal(slices.Concat(have[:i], have[i+1:]), wanted) {
				return []patch.Edit{list.RemoveAt(i)}
			}
		}
	}
	return []patch.Edit{list.Replace(yamldoc.Strings(wanted...))}
}

// repairOverrides moves overrides into the route's models list, where one is due.
func (e *exam) repairOverrides(f *finding, fault *dsh.Fault) {
	route := e.owner(fault.Pair)
	// A comment could not follow the field that it is about.
	if route == nil || holdsUnjudged(fault.Pair.Value) || strings.Contains(fault.Pair.Span().Text(), "#") {
		return
	}
	entries := map[string]*yamldoc.Node{}
	for _, entry := range route.Get("models").Elements() {
		entries[entry.Get("id").Str()] = entry
	}
	var edits []patch.Edit
	list := yamldoc.ListOf()
	for _, override := range fault.Pair.Value.Pairs {
		entry := entries[override.Key.Text]
		fields, ok := fieldsToMove(override.Value, entry)
		switch {
		case !ok || entry == nil && fault.Owner.Get("models") != nil || entry.Shared():
			return
		case entry == nil:
			list.Items = append(list.Items, yamldoc.MapOf(slices.Insert(fields, 0, yamldoc.Field("id", yamldoc.Str(override.Key.Text)))...))
		case len(fields) > 0:
			edits = append(edits, entry.Extend(yamldoc.MapOf(fields...)))
		}
	}
	if len(list.Items) > 0 {
		f.mend(revives, "list these under `models`", route.Substitute(fault.Pair, yamldoc.MapOf(yamldoc.Field("models", list))))
	} else {
		f.mend(revives, "move these fields onto the entries of `models`", append(edits, route.Delete(fault.Pair))...)
	}
}

// fieldsToMove lists what an override adds to an entry, unless the two disagree.
func fieldsToMove(override, entry *yamldoc.Node) (fields []*yamldoc.Pair, ok bool) {
	never := func(string) bool { return false }
	for _, field := range override.Pairs {
		switch own := entry.Get(field.Key.Text); {
		case field.Key.Text == "id" && own == nil:
			return nil, false
		case own == nil:
			fields = append(fields, field)
		case !yamldoc.Keeps(own, field.Value, never) || !yamldoc.Keeps(field.Value, own, never):
			return nil, false
		}
	}
	return fields, !override.IsSet() || override.Is(yamldoc.Map)
}
