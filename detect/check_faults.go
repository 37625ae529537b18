package detect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/diag"
	"github.com/dsh-vision/dsh-vision/internal/text"
	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

// checkFaults reports the config that dsh rejects, and what is lost by it.
func (e *exam) checkFaults() {
	for _, fault := range e.profile.Faults {
		about := subject{}
		switch fault.Loss {
		case dsh.LosesRoute:
			about.route = fault.Route
		case dsh.LosesModel:
			about = subject{fault.Route, fault.ID}
		default:
		}
		f := e.add(about, diag.Finding{
			Code: faultCode(fault.Kind), Severity: diag.Error, Span: fault.Span,
			Message: consequence(fault) + ": " + fault.Reason,
		})
		if fault.Loss == dsh.LosesSection && len(fault.Lost) > 0 {
			f.Notes = append(f.Notes, diag.Note{Kind: "lost", Text: "every model of " + text.List(fault.Lost, 8)})
		}
		e.repairFault(f, fault)
	}
}

func faultCode(kind dsh.FaultKind) string {
	switch kind {
	case dsh.BadSyntax:
		return codeSyntax
	case dsh.BadModality:
		return codeBadModality
	case dsh.BadOverrides:
		return codeBadOverrides
	case dsh.BadRow:
		return codeBadRow
	case dsh.BadBundle:
		return codeBadBundle
	case dsh.EmptyPatch:
		return codeEmptyPatch
	default:
		return codeBadValue
	}
}

func consequence(fault *dsh.Fault) string {
	switch fault.Loss {
	case dsh.LosesModel:
		return "dsh drops " + fault.Route + "/" + fault.ID
	case dsh.LosesRoute:
		return "dsh drops the route " + fault.Route
	case dsh.LosesSection:
		return "dsh drops this whole " + fault.Section + " config"
	case dsh.LosesBundle:
		return "dsh skips a bundle"
	default:
		return "dsh will not start"
	}
}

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
}

// mend makes a finding fixable by edits.
func (f *finding) mend(kind stepKind, title string, edits ...patch.Edit) {
	f.repair = &step{Fix: patch.Fix{Title: title, Edits: edits}, kind: kind, about: f.about, span: f.Span, reason: f.Message}
	f.Fix = &f.repair.Fix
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
	value := fault.Pair.Value
	meant, ok := meantModalities(value)
	if !ok {
		return
	}
	if slices.Contains(meant, dsh.Image) {
		if name, evidence, found := e.textOnlyUnder(fault); found {
			f.Notes = append(f.Notes, diag.Note{Kind: "evidence", Text: name + " does not see: " + evidence.Reason})
			f.Help = "write `[text]` here, or `[text, image]` if you know better"
			return
		}
	}
	title := fmt.Sprintf("write `%s: [%s]`", fault.Pair.Key.Text, strings.Join(meant, ", "))
	f.mend(revives, title, rewriteList(value, meant)...)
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
func meantModalities(value *yamldoc.Node) ([]string, bool) {
	var words []string
	switch value.Kind {
	case yamldoc.String:
		words = strings.FieldsFunc(value.Text, func(r rune) bool { return strings.ContainsRune(" ,，、+|[]'\"", r) })
		words = append([]string{dsh.Text}, words...)
	case yamldoc.List:
		for _, item := range value.Items {
			if item.Kind > yamldoc.Null && item.Kind != yamldoc.String {
				return nil, false
			}
			words = append(words, strings.FieldsFunc(item.Str(), func(r rune) bool { return strings.ContainsRune(" ,，、", r) })...)
		}
	default:
		return nil, false
	}
	var meant []string
	for _, word := range words {
		switch word = strings.ToLower(word); word {
		case dsh.Text, dsh.Image:
			if !slices.Contains(meant, word) {
				meant = append(meant, word)
			}
		case "video", "audio", "pdf", "file", "document":
		default:
			return nil, false
		}
	}
	if len(meant) == 0 {
		meant = []string{dsh.Text}
	}
	return meant, true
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
	case isOwn:
		for i := range slices.Backward(have) {
			if slices.Equal(slices.Concat(have[:i], have[i+1:]), wanted) {
				return []patch.Edit{list.RemoveAt(i)}
			}
		}
	}
	return []patch.Edit{list.Replace(yamldoc.Strings(wanted...))}
}

// repairOverrides moves overrides that stand beside a models list onto its entries.
func (e *exam) repairOverrides(f *finding, fault *dsh.Fault) {
	route := fault.Owner
	if fault.Pair == nil || route.Get("models").Written().File != fault.Span.File {
		return
	}
	entries := map[string]*yamldoc.Node{}
	for _, entry := range route.Get("models").Elements() {
		entries[entry.Get("id").Str()] = entry
	}
	var edits []patch.Edit
	for _, override := range fault.Pair.Value.Pairs {
		entry := entries[override.Key.Text]
		clashes := slices.ContainsFunc(override.Value.Pairs, func(field *yamldoc.Pair) bool { return entry.Pair(field.Key.Text) != nil })
		falselyDeclares := override.Value.Get("input").Has(dsh.Image) && e.weighWritten(subject{fault.Route, override.Key.Text}).Sees == No
		if !entry.Is(yamldoc.Map) || entry.Shared() || clashes || falselyDeclares || override.Value.IsSet() && !override.Value.Is(yamldoc.Map) {
			return
		}
		if len(override.Value.Pairs) > 0 {
			edits = append(edits, entry.Extend(yamldoc.MapOf(override.Value.Pairs...)))
		}
	}
	// The route may be merged from two layers, so it is looked up as this file has it.
	for _, written := range e.writtenRoutes() {
		if written.config.Pair("modelOverrides") == fault.Pair && !strings.Contains(fault.Pair.Span().Text(), "#") {
			f.mend(revives, "move these fields onto the entries of `models`", append(edits, written.config.Delete(fault.Pair))...)
			return
		}
	}
}
