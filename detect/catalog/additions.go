package catalog

import (
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/dsh-vision/dsh-vision/detect/catalog/internal/modelid"
	"github.com/dsh-vision/dsh-vision/detect/catalog/internal/tally"
)

// additions is the votes of an installed pi-ai. Decoding all of its models would
// take as long as the rest of doctor, so only those named like an id are decoded.
type additions struct {
	entries func() []entry
	tables  sync.Map // series to tally.Table
}

// entry is a model that is found but not yet decoded.
type entry struct {
	provider string
	id       string // in lower case
	json     string // from the model's object to the end of its file
}

// entries finds the objects that have an id. One with a nested object before its
// id is missed, and adds no vote.
func (in install) entries() []entry {
	const mark = `"id":`
	var found []entry
	for _, name := range in.names() {
		data := in.read(dataFile(name))
		for i := strings.Index(data, mark); i >= 0; i = strings.Index(data, mark) {
			object := data[max(0, strings.LastIndexByte(data[:i], '{')):]
			data = data[i+len(mark):]
			found = append(found, entry{name, strings.ToLower(gjson.Parse(data).Str), object})
		}
	}
	return found
}

// about tallies the models of key's series, on first use.
func (a *additions) about(key modelid.Key) tally.Table {
	series := key.Series()
	if table, ok := a.tables.Load(series); ok {
		return table.(tally.Table)
	}
	first, second, _ := strings.Cut(string(series), "-")
	var listings []tally.Listing
	for _, e := range a.entries() {
		if !strings.Contains(e.id, first) || !strings.Contains(e.id, second) {
			continue
		}
		// The path cuts the object out of what follows it.
		if model, ok := chatModel(gjson.Get(e.json, "{id,type,input}")); ok {
			listing := tally.Listing{Provider: e.provider, ID: model.ID, Kind: tally.Text}
			if slices.Contains(model.Input, "image") {
				listing.Kind = tally.Vision
			}
			listings = append(listings, listing)
		}
	}
	table := tally.Build(listings)
	a.tables.Store(series, table)
	return table
}
