package dsh

import "slices"

// settle takes away what the faults cost, and reports whether the config stands.
// If it does not, its loss is whole, and the fallback routes serve instead.
func (r *reading) settle(kind rowKind, whole Loss, fallback []*Route) bool {
	if len(r.faults) == 0 {
		return true
	}
	contains := r.profile.home.Release.containsFaults()
	if !slices.ContainsFunc(r.faults, func(f *Fault) bool { return f.Loss >= LosesSection || !contains && !f.onUse }) {
		r.dropFaulty()
		return true
	}
	var lost []string
	kept := routesByName(fallback)
	for _, route := range r.routes {
		if kept[route.Name] == nil {
			lost = append(lost, route.Name)
		}
	}
	for _, fault := range r.faults {
		if !fault.onUse {
			fault.Loss, fault.Section, fault.Lost = whole, kind.section, lost
		}
	}
	r.unserved = modelsOf(r.routes)
	return false
}

func (r *reading) dropFaulty() {
	type place struct{ route, id string }
	faulty := map[place]bool{}
	for _, fault := range r.faults {
		if fault.Loss == LosesRoute {
			faulty[place{route: fault.Route}] = true
		} else if fault.ID != "" {
			faulty[place{fault.Route, fault.ID}] = true
		}
	}
	for _, route := range r.routes {
		route.serve(slices.DeleteFunc(route.Models, func(m *Model) bool {
			lost := faulty[place{route: route.Name}] || faulty[place{route.Name, m.ID}]
			if lost {
				r.unserved = append(r.unserved, m)
			}
			return lost
		}))
	}
	r.routes = slices.DeleteFunc(r.routes, func(route *Route) bool { return len(route.Models) == 0 })
}
