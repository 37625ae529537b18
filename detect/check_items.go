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

// checkSkippedItems finds the patch items about models that have no effect.
// Items for other plugins are none of doctor's business.
func (e *exam) checkSkippedItems() {
	for _, skip := range e.profile.Skipped {
		switch skip.Reason {
		case dsh.NoID:
			e.checkItemWithoutID(skip)
		case dsh.UnknownID:
			e.checkUnknownID(skip.Item())
		case dsh.WrongName:
			if item := skip.Item(); isAdapterID(item.Get("id").Str()) {
				id, name := item.Get("id").Text, item.Pair("name")
				e.skipped(name.Span(), "row %s is named %s", id, e.profile.Row(id).Name).mend(activates, "remove `name`, which a patch does not need", item.Delete(name))
			}
		}
	}
	for _, row := range e.profile.Rows {
		if isAdapterID(row.ID) {
			e.checkRowItems(row)
		}
	}
}

func isAdapterID(id string) bool {
	return slices.Contains([]dsh.Adapter{dsh.PiAI, dsh.DeepSeek, dsh.DeepSeekAccount}, dsh.Adapter(id))
}

func (e *exam) skipped(span patch.Span, format string, args ...any) *finding {
	return e.add(subject{}, diag.Finding{
		Code: codeItemSkipped, Severity: diag.Warning, Span: span,
		Message: "dsh skips this patch item: " + fmt.Sprintf(format, args...),
	})
}

func (e *exam) checkItemWithoutID(skip dsh.Skip) {
	item := skip.Item()
	set := item.Pair("set")
	if set == nil {
		if slices.ContainsFunc(item.Pairs, func(pair *yamldoc.Pair) bool { return meantAdapter(pair.Key.Text, pair.Value) != "" }) ||
			looksLikeRoutes(item.Get("config", "providers")) {
			e.skipped(item.Span, "it has no `id`; write `- id: %s` with a `config`", dsh.PiAI)
		}
		return
	}
	f := e.skipped(set.Key.Span, "there is no `set` operation; an item with an `id` sets that row")
	inner := set.Value.Items
	if set.Value.Is(yamldoc.Map) {
		inner = []*yamldoc.Node{set.Value}
	}
	// Waking another plugin's item could have effects that cannot be checked here.
	onlyAdapters := !slices.ContainsFunc(inner, func(n *yamldoc.Node) bool {
		return !isAdapterID(n.Get("id").Str()) && n.Get("id").Str() != "agent-default-model"
	})
	if len(item.Pairs) == 1 && len(inner) > 0 && onlyAdapters {
		if edit, ok := skip.Layer.Root.Hoist(skip.Index, set.Value); ok {
			f.mend(activates, "move its content out of `set`", edit)
		}
	}
}

func (e *exam) checkUnknownID(item *yamldoc.Node) {
	id, config := item.Get("id"), item.Get("config")
	meant := meantAdapter(id.Str(), config)
	switch {
	case meant != "" && e.profile.Row(string(meant)) != nil:
		e.skipped(id.Written(), "no row has this id").mend(activates, "change the id to `"+string(meant)+"`", id.Respell(string(meant)))
	case isAdapterID(id.Str()):
		e.skipped(id.Written(), "no bundle of this profile has a row with this id")
	case looksLikeRoutes(config.Get("providers")) && (e.home.InstallDir != "" || strings.Contains(id.Str(), "llm")):
		e.skipped(id.Written(), "no row has this id; routes belong to `%s`", dsh.PiAI)
	}
}

// checkRowItems looks at the items that did reach an adapter's row.
func (e *exam) checkRowItems(row *dsh.Row) {
	for _, item := range row.Items {
		if !e.home.LayerOf(item.Span).Editable() {
			continue
		}
		e.checkMerge(subject{}, item)
		for _, pair := range item.Pairs {
			switch key := pair.Key.Text; {
			case key == "providers" || key == "models":
				e.ignored(subject{}, pair, "`%s` belongs under `config`", key)
			case key != "config" && key != "<<" && (pair.Value.Get("providers") != nil || pair.Value.Get("models") != nil):
				e.ignored(subject{}, pair, "a row's settings go under `config`").rename(item, pair, "config")
			case key == "set":
				e.ignored(subject{}, pair, "there is no `set` operation; a row's settings go under `config`")
			}
		}
	}
	e.checkDisabled(row)
}

// checkDisabled speaks up only where the user has also configured the row.
func (e *exam) checkDisabled(row *dsh.Row) {
	configured := slices.ContainsFunc(e.profile.Sections, func(s *dsh.Section) bool { return s.Row == row && s.Layer.Editable() })
	if !row.Disabled || !configured {
		return
	}
	f := diag.Finding{Code: codeRowDisabled, Severity: diag.Warning, Message: "dsh serves none of the models configured for " + row.ID + ", since its row is disabled"}
	for _, item := range row.Items {
		if pair := item.Pair("disabled"); pair != nil {
			if f.Span, f.Label = pair.Span(), ""; pair.Value.Is(yamldoc.String) {
				f.Label = "any word but `false` disables it"
			}
		}
	}
	e.add(subject{}, f)
}
