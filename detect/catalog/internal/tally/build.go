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

// ballot identifies one vote.
type ballot struct {
	provider string
	key      modelid.Key
}

// Build counts one vote per provider and key. Sources overlap, since they copy
// from each other, and a later source replaces what an earlier one said.
func Build(sources ...[]Listing) Table {
	cast := make([]map[ballot]Listing, len(sources))
	for i, source := range sources {
		cast[i] = ballots(source)
	}
	consensus := byKey(cast)
	for _, source := range cast {
		dropCareless(source, consensus)
	}

	var table strings.Builder
	listings := byKey(cast)
	for _, key := range slices.Sorted(maps.Keys(listings)) {
		votes := count(listings[key])
		fmt.Fprintf(&table, "%s\t%d\t%d\t%d\t%s\n", key, votes[Vision], votes[Text], votes[NotChat], spelling(listings[key]))
	}
	return Table(table.String())
}

func ballots(source []Listing) map[ballot]Listing {
	cast := make(map[ballot]Listing, len(source))
	for _, listing := range source {
		name := modelid.Parse(listing.ID)
		// What one server makes of a quantisation says little about the model.
		if name.Local || name.Key.Generic() {
			continue
		}
		// A provider that lists a model twice vouches for images only if its chat listings agree.
		b := ballot{Company(listing.Provider), name.Key}
		if other, ok := cast[b]; !ok || other.Kind == NotChat || listing.Kind == Text {
			cast[b] = listing
		}
	}
	return cast
}

// dropCareless removes a provider's votes of one kind where it casts them by
// default: it gives that kind to over an eighth of the models widely known to be
// of the other.
func dropCareless(source map[ballot]Listing, consensus map[modelid.Key][]Listing) {
	const widely, fewestErrors = 5, 3
	type claim struct {
		provider string
		kind     Kind
	}
	chances, errors := map[claim]int{}, map[claim]int{}
	for b, listing := range source {
		votes := count(consensus[b.key.Stem()])
		known, ok := votes.Majority()
		if !ok || votes[known] < widely {
			continue
		}
		wrong := claim{b.provider, Vision}
		if known == Vision {
			wrong.kind = Text
		}
		chances[wrong]++
		if listing.Kind == wrong.kind {
			errors[wrong]++
		}
	}
	maps.DeleteFunc(source, func(b ballot, listing Listing) bool {
		c := claim{b.provider, listing.Kind}
		return errors[c] >= fewestErrors && 8*errors[c] > chances[c]
	})
}

func byKey(sources []map[ballot]Listing) map[modelid.Key][]Listing {
	latest := map[ballot]Listing{}
	for _, source := range sources {
		maps.Copy(latest, source)
	}
	listings := map[modelid.Key][]Listing{}
	for b, listing := range latest {
		listings[b.key] = append(listings[b.key], listing)
	}
	return listings
}

func count(listings []Listing) Votes {
	var votes Votes
	for _, listing := range listings {
		votes[listing.Kind]++
	}
	return votes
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

// Company gives a provider's regions, plans and names in other sources one vote
// between them.
func Company(provider string) string {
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
