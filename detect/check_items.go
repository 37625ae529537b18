package detect

import (
	"cmp"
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
				f := e.skipped(name.Span(), "row %s is named %s", id, e.profile.Row(id).Name)
				e.wakeItems(f, id, "remove `name`, which a patch does not need", item.Delete(name), item)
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
	if edit, ok := skip.Layer.Root.Hoist(skip.Index, set.Value); ok && len(item.Pairs) == 1 && len(inner) > 0 {
		e.wakeItems(f, "", "move its content out of `set`", edit, inner...)
	}
}

// wakeItems offers an edit that brings patch items into force. They are for the
// row with this id or, if that is "", for the ones they name.
func (e *exam) wakeItems(f *finding, id, title string, edit patch.Edit, items ...*yamldoc.Node) {
	for _, item := range items {
		e.wake(f, cmp.Or(id, item.Get("id").Str()), item.Get("config"), title, edit)
		if slices.ContainsFunc(item.Pairs, func(pair *yamldoc.Pair) bool {
			return !slices.Contains([]string{"id", "name", "config"}, pair.Key.Text)
		}) {
			f.withhold("the item does more than set a config")
		}
		if f.step == nil {
			return
		}
	}
}

// wake offers an edit that gives a row a config, if that can only add to what is
// served. The item may be one that the user gave up on long ago.
func (e *exam) wake(f *finding, id string, config *yamldoc.Node, title string, edit patch.Edit) {
	f.mend(wakes, title, edit)
	row := e.profile.Row(id)
	switch {
	case row == nil || !isAdapterID(id) && id != "agent-default-model":
		f.withhold("its effect on another plugin cannot be checked")
	case row.Config.IsSet() && (isAdapterID(id) || e.home.LayerOf(row.Config.Span).Editable()):
		f.withhold("it would replace the config that " + id + " has now; merge the two")
	case holdsUnjudged(config) && e.home.Release.SettingsAreLive() && e.home.LayerOf(f.Span).Kind != dsh.SettingsLayer:
		f.withhold(unjudged) // and a patch that dsh rejects keeps it from starting
	}
}

func (e *exam) checkUnknownID(item *yamldoc.Node) {
	id, config := item.Get("id"), item.Get("config")
	meant := meantAdapter(id.Str(), config)
	switch {
	case meant != "" && e.profile.Row(string(meant)) != nil:
		f := e.skipped(id.Written(), "no row has this id; the row is %s", meant)
		e.wakeItems(f, string(meant), "change the id to `"+string(meant)+"`", id.Respell(string(meant)), item)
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
				if f := e.ignored(subject{}, pair, "a row's settings go under `config`"); item.Pair("config") == nil {
					e.wake(f, row.ID, pair.Value, "rename it to `config`", pair.Rename("config"))
				}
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
