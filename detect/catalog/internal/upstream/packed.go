package upstream

import (
	"errors"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/dsh-vision/dsh-vision/detect/catalog/internal/tally"
)

// readOhMyPi reads the packed table that oh-my-pi has shipped since version 19.
// A provider is [name, fields that its models share, [[id, fields], …]].
func readOhMyPi(data []byte) ([]tally.Listing, error) {
	table := gjson.ParseBytes(data)
	if table.Get("version").Int() != 1 {
		return nil, errors.New("not version 1 of the packed format")
	}
	pool := packed{keys: table.Get("keys").Array(), nodes: table.Get("nodes").Array()}
	var listings []tally.Listing
	for _, provider := range table.Get("providers").Array() {
		for _, row := range provider.Get("2").Array() {
			fields := pool.fields(provider.Get("1"), row.Get("1"))
			model := piModel{
				Provider: provider.Get("0").Str, ID: row.Get("0").Str,
				Kind: fields["kind"].Str, ContextWindow: fields["contextWindow"].Num,
			}
			for _, modality := range pool.members(fields["input"]) {
				model.Input = append(model.Input, modality.Str)
			}
			listings = append(listings, model.listings()...)
		}
	}
	return listings, nil
}

// packed stores each distinct object or array once, as the node [tag, members].
// A value [n] refers to node n.
type packed struct{ keys, nodes []gjson.Result }

func (p packed) members(ref gjson.Result) []gjson.Result {
	return p.nodes[ref.Get("0").Int()].Get("1").Array()
}

// fields merges objects, whose members alternate between a key's index and its value.
func (p packed) fields(refs ...gjson.Result) map[string]gjson.Result {
	fields := map[string]gjson.Result{}
	for _, ref := range refs {
		for pair := range slices.Chunk(p.members(ref), 2) {
			fields[p.keys[pair[0].Int()].Str] = pair[1]
		}
	}
	return fields
}
