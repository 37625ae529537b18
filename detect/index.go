package detect

import (
	"slices"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

// subject is a model, a route (no id), or the whole profile (neither).
type subject struct{ route, id string }

func subjectOf(m *dsh.Model) subject { return subject{m.Route.Name, m.ID} }

func (s subject) String() string { return s.route + "/" + s.id }

// bySubject indexes lists of models. A later list wins.
func bySubject(lists ...[]*dsh.Model) map[subject]*dsh.Model {
	index := make(map[subject]*dsh.Model, len(lists[0]))
	for _, m := range slices.Concat(lists...) {
		index[subjectOf(m)] = m
	}
	return index
}

// profileIndex keeps the checks of one profile linear in its size.
type profileIndex struct {
	served map[subject]*dsh.Model
	// lost are configured and not served: dropped by a fault, or yet to be imported.
	lost map[subject]*dsh.Model
	// written are the routes of the user's sections that no later patch replaces.
	written []writtenRoute
	owners  map[*yamldoc.Pair]*yamldoc.Node
}

func indexOf(p *dsh.Profile) profileIndex {
	index := profileIndex{served: bySubject(p.Models()), lost: bySubject(pendingModels(p), p.Unserved)}
	for _, section := range p.Sections {
		if section.Layer.Editable() && section.Replaced == nil {
			index.written = append(index.written, routesIn(section.Adapter, section.Config)...)
		}
	}
	return index
}

// owner is the route or entry that holds a pair in its file. A fault names the
// mapping as merged from all layers, which cannot be edited.
func (index *profileIndex) owner(pair *yamldoc.Pair) *yamldoc.Node {
	if index.owners == nil {
		index.owners = map[*yamldoc.Pair]*yamldoc.Node{}
		for _, route := range index.written {
			for _, m := range append(route.models(), writtenModel{entry: route.config}) {
				for _, own := range m.entry.Entries() {
					index.owners[own] = m.entry
				}
			}
		}
	}
	return index.owners[pair]
}

// unserved lists the models that are configured and that dsh does not serve now.
func unserved(home *dsh.Home) []*dsh.Model {
	var models []*dsh.Model
	for _, p := range home.Profiles {
		models = append(models, p.Unserved...)
		if pending := pendingModels(p); len(pending) > 0 {
			served := bySubject(p.Models())
			models = append(models, slices.DeleteFunc(pending, func(m *dsh.Model) bool { return served[subjectOf(m)] != nil })...)
		}
	}
	return models
}

// pendingModels are those of the sections that dsh has yet to import.
func pendingModels(p *dsh.Profile) []*dsh.Model {
	if p.Import == nil {
		return nil
	}
	var models []*dsh.Model
	for _, route := range p.Import.Routes {
		models = append(models, route.Models...)
	}
	return models
}

func anyBootFailed(home *dsh.Home) bool {
	return slices.ContainsFunc(home.Profiles, func(p *dsh.Profile) bool { return p.Status() == dsh.BootFailed })
}

// scope is a set of models, with their routes. The nil scope covers everything.
type scope map[subject]bool

func (s *scope) add(models ...*dsh.Model) {
	if *s == nil {
		*s = scope{{}: true}
	}
	for _, m := range models {
		(*s)[subjectOf(m)], (*s)[subject{route: m.Route.Name}] = true, true
	}
}

func (s scope) covers(about subject) bool { return s == nil || s[about] }
