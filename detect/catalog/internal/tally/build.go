package tally

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dsh-vision/dsh-vision/detect/catalog/internal/modelid"
)

// Kind is what a provider lists a model as.
type Kind int

// The kinds, in the order of a table's columns.
const (
	Vision  Kind = iota // chats, and takes images
	Text                // chats, and takes none
	NotChat             // makes images, sound or embeddings
	kinds
)

// Listing is one provider's entry for one model.
type Listing struct {
	Provider string
	ID       string
	Kind     Kind
}

// Build counts one vote per provider and key. Sources overlap, since they copy
// from each other, and a later source replaces what an earlier one said.
func Build(sources ...[]Listing) Table {
	type ballot struct {
		provider string
		key      modelid.Key
	}
	cast := map[ballot]Listing{}
	for _, source := range sources {
		latest := map[ballot]Listing{}
		for _, listing := range source {
			name := modelid.Parse(listing.ID)
			// What one server makes of a quantisation says little about the model.
			if name.Local || name.Key.Generic() {
				continue
			}
			// A provider that contradicts itself does not vouch for images.
			b := ballot{company(listing.Provider), name.Key}
			if other, ok := latest[b]; !ok || other.Kind == Vision {
				latest[b] = listing
			}
		}
		maps.Copy(cast, latest)
	}

	byKey := map[modelid.Key][]Listing{}
	for b, listing := range cast {
		byKey[b.key] = append(byKey[b.key], listing)
	}
	var table strings.Builder
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		var votes Votes
		for _, listing := range byKey[key] {
			votes[listing.Kind]++
		}
		fmt.Fprintf(&table, "%s\t%d\t%d\t%d\t%s\n", key, votes[Vision], votes[Text], votes[NotChat], spelling(byKey[key]))
	}
	return Table(table.String())
}

func spelling(listings []Listing) string {
	uses := map[string]int{}
	for _, listing := range listings {
		uses[strings.Join(strings.Fields(strings.ToLower(modelid.Base(listing.ID))), " ")]++
	}
	return slices.MinFunc(slices.Collect(maps.Keys(uses)), func(a, b string) int {
		return cmp.Or(uses[b]-uses[a], len(a)-len(b), strings.Compare(a, b))
	})
}

// company gives a provider's regions, plans and names in other sources one vote
// between them.
func company(provider string) string {
	if i := strings.IndexAny(provider, "-_."); i > 0 {
		provider = provider[:i]
	}
	switch provider = strings.TrimSuffix(provider, "ai"); provider {
	case "bedrock":
		return "amazon"
	case "gemini", "vertex":
		return "google"
	case "qwen", "qwencloud", "dashscope":
		return "alibaba"
	case "kimi":
		return "moonshot"
	case "zhipu", "bigmodel":
		return "z"
	case "nano":
		return "nanogpt"
	}
	return provider
}
