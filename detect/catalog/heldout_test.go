//go:build heldout

package catalog

import (
	"flag"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"github.com/dsh-vision/dsh-vision/detect/catalog/internal/modelid"
	"github.com/dsh-vision/dsh-vision/detect/catalog/internal/tally"
	"github.com/dsh-vision/dsh-vision/detect/catalog/internal/upstream"
)

var sealed = flag.Bool("sealed", false, "score the half of the ids that rules are never tuned on")

// TestHeldOut scores tables that were built without the ids they are scored on.
// It downloads the sources, hence the build tag. Its limits catch a broken
// refresh; the figures themselves are in docs/catalog.md.
func TestHeldOut(t *testing.T) {
	sources := upstream.Sources()
	tables := make([][]tally.Listing, len(sources))
	newest := map[string][]tally.Listing{}
	for i, source := range sources {
		var err error
		if tables[i], err = source.Listings(); err != nil {
			t.Fatal(err)
		}
		newest[source.Project] = tables[i]
	}
	without := func(drop func(project string, listing tally.Listing) bool) evidence {
		rest := make([][]tally.Listing, len(tables))
		for i, table := range tables {
			rest[i] = slices.DeleteFunc(slices.Clone(table), func(l tally.Listing) bool { return drop(sources[i].Project, l) })
		}
		return evidence{tally.Build(rest...)}
	}

	for _, project := range []string{upstream.ModelsDev, upstream.LiteLLM} {
		t.Run(project, func(t *testing.T) {
			known := without(func(from string, _ tally.Listing) bool { return from == project })
			measure(t, newest[project], func(l tally.Listing) Match { return known.match(l.ID) })
		})
	}
	t.Run("providers", func(t *testing.T) {
		var folds [20]evidence
		fold := func(l tally.Listing) int { return hash(tally.Company(l.Provider), len(folds)) }
		for i := range folds {
			folds[i] = without(func(_ string, l tally.Listing) bool { return fold(l) == i })
		}
		measure(t, newest[upstream.ModelsDev], func(l tally.Listing) Match { return folds[fold(l)].match(l.ID) })
	})
}

func hash(s string, buckets int) int { return int(crc32.ChecksumIEEE([]byte(s)) % uint32(buckets)) }

// measure scores each distinct id whose name all providers label alike, and
// every listing by its own provider's label. It shows mistakes only for the
// open half.
func measure(t *testing.T, heldOut []tally.Listing, lookup func(tally.Listing) Match) {
	name := func(l tally.Listing) string { return strings.ToLower(modelid.Base(l.ID)) }
	heldOut = slices.DeleteFunc(slices.Clone(heldOut), func(l tally.Listing) bool {
		return l.Kind == tally.NotChat || (hash(name(l), 2) == 1) != *sealed
	})
	labels := map[string]tally.Votes{}
	for _, listing := range heldOut {
		votes := labels[name(listing)]
		votes[listing.Kind]++
		labels[name(listing)] = votes
	}

	var undisputed, all score
	seen := map[string]bool{}
	for _, listing := range heldOut {
		match, votes := lookup(listing), labels[name(listing)]
		sees, yes := listing.Kind == tally.Vision, match.Verdict == Sees
		all.add(sees, yes)
		if seen[listing.ID] || votes[listing.Kind] < votes.Total() {
			continue
		}
		seen[listing.ID] = true
		undisputed.add(sees, yes)
		if !*sealed && sees != yes {
			t.Logf("%s: %s: %s", listing.ID, match.Verdict, match.Reason)
		}
	}
	t.Logf("undisputed ids: %s", undisputed)
	t.Logf("every listing:  %s", all)
	if undisputed.recall() < 80 || undisputed.falseShare() > 2 {
		t.Error("want at least 80% recognised and at most 2% false among undisputed ids")
	}
}

type score struct{ total, vision, recognised, yeses int }

func (s *score) add(sees, yes bool) {
	s.total++
	if sees {
		s.vision++
	}
	if yes {
		s.yeses++
	}
	if sees && yes {
		s.recognised++
	}
}

func (s score) recall() float64 { return 100 * float64(s.recognised) / float64(s.vision) }

func (s score) falseShare() float64 { return 100 * float64(s.yeses-s.recognised) / float64(s.yeses) }

func (s score) String() string {
	return fmt.Sprintf("%d; recognised %d of %d (%.1f%%); false yeses %d of %d (%.2f%%)",
		s.total, s.recognised, s.vision, s.recall(), s.yeses-s.recognised, s.yeses, s.falseShare())
}
