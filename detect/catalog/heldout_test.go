//go:build heldout

package catalog

import (
	"flag"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/dsh-vision/dsh-vision/detect/catalog/internal/modelid"
	"github.com/dsh-vision/dsh-vision/detect/catalog/internal/tally"
	"github.com/dsh-vision/dsh-vision/detect/catalog/internal/upstream"
)

var sealed = flag.Bool("sealed", false, "score the half of the ids that rules are never tuned on")

// TestHeldOut builds the table without one project and scores it on the ids in
// that project's newest table. It downloads the sources, hence the build tag.
func TestHeldOut(t *testing.T) {
	sources := upstream.Sources()
	tables := make([][]tally.Listing, len(sources))
	for i, source := range sources {
		var err error
		if tables[i], err = source.Listings(); err != nil {
			t.Fatal(err)
		}
	}
	for _, project := range []string{upstream.ModelsDev, upstream.LiteLLM} {
		t.Run(project, func(t *testing.T) {
			var rest [][]tally.Listing
			var heldOut []tally.Listing
			for i, source := range sources {
				if source.Project == project {
					heldOut = tables[i]
				} else {
					rest = append(rest, tables[i])
				}
			}
			undisputed, all := measure(t, evidence{tally.Build(rest...)}, heldOut)
			t.Logf("undisputed ids: %s", undisputed)
			t.Logf("every listing:  %s", all)
			if undisputed.recall() < 90 || undisputed.falseShare() > 0.5 {
				t.Error("want at least 90% recognised and at most 0.5% false among undisputed ids")
			}
		})
	}
}

// measure scores each distinct id whose name all providers label alike, and
// every listing by its own provider's label. Mistakes are shown only for the
// open half.
func measure(t *testing.T, known evidence, heldOut []tally.Listing) (undisputed, all score) {
	name := func(id string) string { return strings.ToLower(modelid.Base(id)) }
	labels, ids := map[string]tally.Votes{}, map[string]bool{}
	for _, listing := range heldOut {
		inSealedHalf := crc32.ChecksumIEEE([]byte(name(listing.ID)))%2 == 1
		if listing.Kind == tally.NotChat || inSealedHalf != *sealed {
			continue
		}
		votes := labels[name(listing.ID)]
		votes[listing.Kind]++
		labels[name(listing.ID)], ids[listing.ID] = votes, true
		all.add(listing.Kind == tally.Vision, known.match(listing.ID).Verdict == Sees)
	}
	for _, id := range slices.Sorted(maps.Keys(ids)) {
		votes := labels[name(id)]
		sees := votes[tally.Vision] > 0
		if sees && votes[tally.Text] > 0 {
			continue
		}
		match := known.match(id)
		undisputed.add(sees, match.Verdict == Sees)
		if !*sealed && sees != (match.Verdict == Sees) {
			t.Logf("%s: %s: %s", id, match.Verdict, match.Reason)
		}
	}
	return undisputed, all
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
