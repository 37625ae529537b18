package catalog

import (
	_ "embed"
	"strings"

	"github.com/Masterminds/semver/v3"
	"github.com/tidwall/gjson"
)

// snapshots holds the catalogs of several pi-ai releases, oldest first. Fields
// are separated by tabs, and each kind of line applies until the next of its kind:
//
//	release VERSION
//	route   NAME BASEURL
//	via     API BASEURL HEADERS
//	        ID INPUT
//
//go:embed data/providers.tsv
var snapshots string

const (
	releaseMark = "\nrelease\t"
	routeMark   = "\nroute\t"
)

// Snapshot returns an embedded catalog, for when no install is in reach: that of
// piVersion's minor release, or else of the next later one. A version that is
// newer than all of them, empty or invalid gets the newest.
func Snapshot(piVersion string) *Providers {
	wanted, err := semver.NewVersion(piVersion)
	var version, body string
	for _, release := range strings.Split(snapshots, releaseMark)[1:] {
		end := strings.IndexByte(release, '\n')
		version, body = release[:end], release[end:]
		if err == nil && wanted.LessThan(new(semver.MustParse(version).IncMinor())) {
			break
		}
	}
	return &Providers{version: version, store: snapshot(body)}
}

// snapshot is one release's part of snapshots.
type snapshot string

func (s snapshot) names() []string {
	var names []string
	for _, route := range strings.Split(string(s), routeMark)[1:] {
		name, _, _ := strings.Cut(route, "\t")
		names = append(names, name)
	}
	return names
}

func (s snapshot) route(name string) Route {
	if strings.ContainsAny(name, "\t\n") {
		return Route{}
	}
	baseURL, lines, _ := strings.Cut(between(string(s), routeMark+name+"\t", routeMark), "\n")
	route := Route{BaseURL: baseURL}
	var model Model
	for line := range strings.Lines(lines) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		if fields[0] == "via" {
			model = Model{API: fields[1], BaseURL: fields[2], Headers: stringMap(gjson.Parse(fields[3]))}
			continue
		}
		model.ID, model.Input = fields[1], strings.Split(fields[2], ",")
		route.Models = append(route.Models, model)
	}
	return route
}
