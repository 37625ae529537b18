package detect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

// wish is a model that should gain or lose image input.
type wish struct {
	model *dsh.Model
	image bool
	// named means that the user asked for this very model, and forced that they
	// passed --force.
	named, forced bool
	reason        string // in place of the evidence
}

// input is the list that the model should end up with.
func (w *wish) input() []string {
	if w.image {
		return []string{dsh.Text, dsh.Image}
	}
	return []string{dsh.Text}
}

func (w *wish) field() string {
	return "`" + w.model.Route.Adapter.InputKey() + ": [" + strings.Join(w.input(), ", ") + "]`"
}

// declare plans a step for each wish, in order. A step may only prepare the
// ground, such as by restating a list; the next round then finishes the job.
func (e *exam) declare(wishes []*wish, isWished func(m *dsh.Model, image bool) bool) []*step {
	steps := make([]*step, len(wishes))
	// Entries that are new to one route go in together, as they share an offset.
	newEntries := map[*dsh.Route][]*step{}
	for i, w := range wishes {
		m := w.model
		s := &step{kind: declares, about: subjectOf(m), span: m.Span, wish: w}
		steps[i] = s
		switch entry, inBundle := e.ownEntry(m); {
		case m.Origin == dsh.HardCoded:
			s.refusal = "this dsh's DeepSeek adapter takes only text; " + upgradeForDeepSeek
		case m.Origin == dsh.Computed:
			s.refusal = "a `!!js` expression decides its input"
		case inBundle:
			e.restateRow(s)
		case entry == nil:
			newEntries[m.Route] = append(newEntries[m.Route], s)
		default:
			if other := e.otherUser(m, entry, w.image, isWished); other == nil {
				declareOnEntry(s, entry)
			} else {
				e.unshare(s, other)
			}
		}
	}
	for route, group := range newEntries {
		e.addEntries(route, group)
	}
	return steps
}

// ownEntry finds the mapping to edit in the layer that wins. It is nil if the
// user's files have none; inBundle then says whether a bundle's list holds it.
func (e *exam) ownEntry(m *dsh.Model) (entry *yamldoc.Node, inBundle bool) {
	if !m.Route.TakesOverrides {
		if list := m.Route.Config.Get("models"); list.IsSet() && !e.home.LayerOf(list.Span).Editable() {
			return nil, true
		}
		return m.Entry, false
	}
	for _, source := range e.editableSources(m.Route) {
		candidate := source.Get(m.Route.Path...).Get("modelOverrides", m.ID)
		if candidate != nil && (entry == nil || m.Origin == dsh.Declared && candidate.Pair(m.Declaration.Key.Text) == m.Declaration) {
			entry = candidate
		}
	}
	return entry, false
}

func (e *exam) editableSources(route *dsh.Route) []*yamldoc.Node {
	return slices.DeleteFunc(slices.Clone(route.Sources), func(n *yamldoc.Node) bool { return !e.home.LayerOf(n.Span).Editable() })
}

func declareOnEntry(s *step, entry *yamldoc.Node) {
	w, key := s.wish, s.wish.model.Route.Adapter.InputKey()
	old := entry.Get(key)
	if old == nil {
		s.Title, s.Edits = "add "+w.field(), []patch.Edit{put(entry, []string{key}, yamldoc.Strings(w.input()...))}
		return
	}
	s.Title, s.Edits = "write "+w.field(), rewriteList(old, w.input())
	s.keepComments()
}

// put sets the value at a path that is not there yet, below whatever part of it is.
func put(owner *yamldoc.Node, path []string, value *yamldoc.Node) patch.Edit {
	for len(path) > 1 && owner.Get(path[0]) != nil {
		owner, path = owner.Get(path[0]), path[1:]
	}
	for _, key := range slices.Backward(path[1:]) {
		value = yamldoc.MapOf(yamldoc.Field(key, value))
	}
	if len(owner.Pairs) == 0 {
		return owner.Replace(yamldoc.MapOf(yamldoc.Field(path[0], value)))
	}
	return owner.Set(path[0], value, "id")
}

// otherUser finds a model that shares m's entry through an anchor, and that an
// edit of it would change unasked.
func (e *exam) otherUser(m *dsh.Model, entry *yamldoc.Node, image bool, isWished func(*dsh.Model, bool) bool) *dsh.Model {
	if !entry.Shared() {
		return nil
	}
	if e.sharers == nil {
		e.sharers = map[*yamldoc.Node][]*dsh.Model{}
		for _, p := range e.home.Profiles {
			for _, user := range p.Models() {
				e.sharers[user.Entry.Origin()] = append(e.sharers[user.Entry.Origin()], user)
			}
		}
	}
	for _, other := range e.sharers[entry.Origin()] {
		if subjectOf(other) != subjectOf(m) && other.TakesImages() != image && !isWished(other, image) {
			return other
		}
	}
	return nil
}

// unshare writes out the alias through which a named model reaches a shared
// entry. If the model owns the anchor instead, there is nothing safe to do.
func (e *exam) unshare(s *step, other *dsh.Model) {
	m := s.wish.model
	s.refusal = fmt.Sprintf("its entry is also that of %s, through a YAML anchor; name both, or give it an entry of its own", other.Name())
	for _, source := range e.editableSources(m.Route) {
		route := source.Get(m.Route.Path...)
		for _, n := range []*yamldoc.Node{route, route.Get("models"), route.Get("modelOverrides"), m.Entry} {
			if s.wish.named && n.Origin() != n {
				s.prepares, s.refusal = true, ""
				s.Title, s.Edits = "write out the alias that it shares with "+other.Name(), []patch.Edit{n.Replace(n)}
				return
			}
		}
	}
}

// restateRow copies a bundle's config into the profile's patch, where it can be
// edited. A patch replaces a config whole, so all of it has to be there.
func (e *exam) restateRow(s *step) {
	route := s.wish.model.Route
	s.prepares, s.Title = true, "restate the bundle's "+route.Row.ID+" config in the profile's patch"
	e.appendItem(s, route, route.Row.Config)
}

func (e *exam) appendItem(s *step, route *dsh.Route, config *yamldoc.Node) {
	if route.Row.ID == "" {
		s.refusal = "a bundle configures it in a row without an id, which no patch can reach"
		return
	}
	item := yamldoc.MapOf(yamldoc.Field("id", yamldoc.Str(route.Row.ID)), yamldoc.Field("config", config))
	s.Edits = []patch.Edit{documentOf(route.Profile.Patch).Extend(yamldoc.ListOf(item))}
}

// documentOf is a layer's root, or the empty document of a file yet to be created.
func documentOf(layer *dsh.Layer) *yamldoc.Node {
	if layer.Root != nil {
		return layer.Root
	}
	empty, _ := yamldoc.Parse(layer.File, yamldoc.Patch) // no bytes always parse
	return empty
}

// addEntries gives a route's models their first entries, without shortening its list.
func (e *exam) addEntries(route *dsh.Route, group []*step) {
	entries := yamldoc.MapOf()
	key := "modelOverrides"
	if !route.TakesOverrides {
		entries, key = yamldoc.ListOf(), "models"
	}
	for _, s := range group {
		m, input := s.wish.model, yamldoc.Field(route.Adapter.InputKey(), yamldoc.Strings(s.wish.input()...))
		if route.TakesOverrides {
			s.Title = "add " + s.wish.field() + " under `modelOverrides`"
			entries.Pairs = append(entries.Pairs, yamldoc.Field(m.ID, yamldoc.MapOf(input)))
		} else {
			s.Title = "add it to `models` with " + s.wish.field()
			entries.Items = append(entries.Items, e.deepSeekEntry(m.ID, input))
		}
	}

	shared := &step{wish: group[0].wish}
	if !route.TakesOverrides && !route.Config.Get("models").IsSet() {
		entries = yamldoc.ListOf(e.home.Release.BuiltInModels()...)
		e.restateBuiltIns(shared, route)
	}
	if shared.refusal == "" {
		e.placeEntries(shared, route, key, entries)
	}
	for _, s := range group {
		if s.Edits, s.refusal = shared.Edits, shared.refusal; shared.prepares {
			s.prepares, s.Title = true, shared.Title
		}
	}
}

// deepSeekEntry keeps a built-in model's other fields, which an entry does not inherit.
func (e *exam) deepSeekEntry(id string, input *yamldoc.Pair) *yamldoc.Node {
	entry := yamldoc.MapOf(yamldoc.Field("id", yamldoc.Str(id)))
	for _, builtIn := range e.home.Release.BuiltInModels() {
		if builtIn.Get("id").Text == id {
			entry = builtIn
		}
	}
	return yamldoc.Overlay(entry, yamldoc.MapOf(input))
}

func (e *exam) restateBuiltIns(s *step, route *dsh.Route) {
	s.prepares, s.Title = true, "restate dsh's built-in DeepSeek models, which a list replaces"
	if route.ListsLive {
		s.Title += "; dsh then stops following DeepSeek's live listing"
	}
	if release := e.home.Release; (release.Source == dsh.Inferred || release.IsNewerThanKnown()) && !s.wish.forced {
		s.refusal = "that means restating DeepSeek's built-in models, which are not known for this dsh; " +
			"name the release with --dsh-version, or accept those of " + release.Version + " with --force"
	}
}

// placeEntries adds entries under key, in the highest of the user's files that has the route.
func (e *exam) placeEntries(s *step, route *dsh.Route, key string, entries *yamldoc.Node) {
	sources := e.editableSources(route)
	for _, source := range sources {
		if list := source.Get(route.Path...).Get(key); list.IsSet() {
			s.Edits = []patch.Edit{list.Extend(entries)}
			return
		}
	}
	for _, source := range sources {
		if source.Get(route.Path...) != nil {
			s.Edits = []patch.Edit{put(source, append(slices.Clone(route.Path), key), entries)}
			return
		}
	}
	settings := route.Profile.Settings
	switch {
	case route.Row.Config.IsSet():
		e.restateRow(s)
	case e.home.Release.SettingsAreLive() && settings != nil && settings.Root.Get(string(route.Adapter)) == nil:
		s.Edits = []patch.Edit{put(documentOf(settings), []string{string(route.Adapter), key}, entries)}
	default:
		e.appendItem(s, route, yamldoc.MapOf(yamldoc.Field(key, entries)))
	}
}
