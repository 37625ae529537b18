package dsh

import (
	"slices"
	"strings"

	"github.com/dsh-vision/dsh-vision/internal/text"
)

// Select finds the served models that each selector names, in every chosen
// profile. A selector is route/id, a bare id or route/*. One that names nothing
// is an *OptionError.
func (h *Home) Select(selectors ...string) ([]*Model, error) {
	var models []*Model
	type identity struct {
		route *Route
		id    string
	}
	seen := map[identity]bool{}
	for _, selector := range selectors {
		matches := Match(selector, h.Candidates(selector))
		if len(matches) == 0 {
			return nil, h.NoMatch(selector)
		}
		for _, m := range matches {
			if key := (identity{m.Route, m.ID}); !seen[key] {
				seen[key], models = true, append(models, m)
			}
		}
	}
	return models, nil
}

// Candidates lists the models that a selector could name: those that are served,
// and ids outside a DeepSeek list, which dsh calls all the same.
func (h *Home) Candidates(selector string) []*Model {
	var models []*Model
	for _, p := range h.Profiles {
		models = append(models, p.Models()...)
		for _, route := range p.Routes {
			id, qualified := strings.CutPrefix(selector, route.Name+"/")
			isDefault := p.Default.Route == route.Name && p.Default.ID == id
			if m := route.Unlisted(id); m != nil && id != "*" && (qualified || isDefault) {
				models = append(models, m)
			}
		}
	}
	return models
}

// Match picks the models that a selector names. Ids may hold slashes, so a
// selector is a bare id only if it is no model's route/id.
func Match(selector string, models []*Model) []*Model {
	var qualified, bare []*Model
	for _, m := range models {
		rest, onRoute := strings.CutPrefix(selector, m.Route.Name)
		if id, ok := strings.CutPrefix(rest, "/"); onRoute && ok && (id == m.ID || id == "*") {
			qualified = append(qualified, m)
		} else if selector == m.ID {
			bare = append(bare, m)
		}
	}
	if len(qualified) > 0 {
		return qualified
	}
	return bare
}

// NoMatch is the error for a selector that names no served model.
func (h *Home) NoMatch(selector string) error {
	var similar []string
	wanted := strings.ToLower(selector[strings.LastIndex(selector, "/")+1:])
	for _, p := range h.Profiles {
		if len(Match(selector, p.Unserved)) > 0 || p.Status() == BootFailed {
			return optionError("dsh serves no model %q, since it rejects the config of profile %s; `dsh-vision doctor` says why", selector, p.Name)
		}
		for _, m := range p.Models() {
			if (strings.Contains(strings.ToLower(m.ID), wanted) || strings.EqualFold(m.Route.Name, selector)) && !slices.Contains(similar, m.Name()) {
				similar = append(similar, m.Name())
			}
			if len(similar) == 3 {
				break
			}
		}
	}
	if len(similar) > 0 {
		return optionError("dsh serves no model %q; similar ones are %s", selector, text.List(similar, 3))
	}
	return optionError("dsh serves no model %q; `dsh-vision doctor` lists the ones it does", selector)
}
