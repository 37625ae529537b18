// Package catalog knows about models without asking an endpoint.
//
// [Providers] is pi-ai's provider catalog, which decides what dsh serves on a
// route that it knows by name. [Lookup] weighs what public model tables say
// about an id, however a gateway spells it.
//
// The embedded data is searched in place, so importing the package costs
// nothing at start-up. docs/catalog.md covers its sources and how to refresh it.
package catalog

//go:generate go run ./internal/gen
