package catalog

import "sync"

// Model is one chat model that pi-ai ships for a route.
type Model struct {
	ID      string
	API     string
	BaseURL string // may be empty, as on Azure, or hold {PLACEHOLDERS}
	Input   []string
	Headers map[string]string
}

// Route is a provider that pi-ai ships. Its slices and maps are shared between
// callers and must not be changed.
type Route struct {
	// BaseURL is what dsh falls back on for a model that is not in Models. It
	// is empty for providers whose models each name their own.
	BaseURL string
	// Models are in catalog order. A provider without chat models has none.
	Models []Model
}

// Providers is the provider catalog of one pi-ai release. It is safe for
// concurrent use.
type Providers struct {
	version string
	store   routeStore
	routes  sync.Map // name to Route

	additions *additions // nil if the embedded table counts this release
}

// routeStore is where a catalog's routes are kept: an install or a snapshot.
type routeStore interface {
	names() []string
	// route returns the zero Route for a name that pi-ai does not ship.
	route(name string) Route
}

// Version is the pi-ai release that the catalog comes from.
func (p *Providers) Version() string { return p.version }

// Names lists the providers that may be routes, in a stable order.
func (p *Providers) Names() []string { return p.store.names() }

// Route returns the provider of exactly that name, and false if pi-ai gives
// dsh neither a model nor an endpoint for it.
func (p *Providers) Route(name string) (Route, bool) {
	cached, ok := p.routes.Load(name)
	if !ok {
		cached, _ = p.routes.LoadOrStore(name, p.store.route(name))
	}
	route := cached.(Route)
	return route, route.BaseURL != "" || len(route.Models) > 0
}
