package catalog

import (
	"slices"
	"unicode"

	"github.com/dsh-vision/dsh-vision/detect/catalog/internal/modelid"
	"github.com/dsh-vision/dsh-vision/detect/catalog/internal/tally"
)

const (
	// quorum is how many providers must list a one-word name, and how many can
	// set a variant apart from the rest of its family.
	quorum = 3
	// wellKnown is how many providers leave an installed catalog nothing to add.
	wellKnown = 8
)

// evidence is the tables that a verdict rests on.
type evidence []tally.Table

// find merges a key's rows. The tables count mostly the same providers, so
// adding their votes would count those twice.
func (e evidence) find(key modelid.Key) (merged tally.Row, found bool) {
	for _, table := range e {
		row, ok := table.Find(key)
		if !ok {
			continue
		}
		for kind, votes := range merged.Votes {
			row.Votes[kind] = max(row.Votes[kind], votes)
		}
		merged, found = row, true
	}
	return merged, found
}

// settled reports whether the key is too widely listed to be worth reading more for.
func (e evidence) settled(key modelid.Key) bool {
	row, _ := e.find(key)
	return row.Key.Versioned() && row.Total() >= wellKnown
}

// family returns the rows of all the listed variants of key's model.
func (e evidence) family(key modelid.Key) []tally.Row {
	stem := key.Stem()
	keys := []modelid.Key{stem}
	for _, table := range e {
		for row := range table.WithPrefix(string(stem) + "-") {
			if row.Key.Stem() == stem && !slices.Contains(keys, row.Key) {
				keys = append(keys, row.Key)
			}
		}
	}
	var rows []tally.Row
	for _, variant := range keys {
		if row, ok := e.find(variant); ok {
			rows = append(rows, row)
		}
	}
	return rows
}

// nearest returns key's row, or that of key without as few suffixes as possible.
func (e evidence) nearest(key modelid.Key) (tally.Row, bool) {
	for more := true; more; key, more = key.Shorter() {
		if row, ok := e.find(key); ok {
			return row, true
		}
	}
	return tally.Row{}, false
}

// listed judges a key that has a listed variant. A well attested row of its own
// decides alone; anything less must also fit the rest of its family.
func (e evidence) listed(key modelid.Key) (Match, bool) {
	row, found := e.nearest(key)
	if row.Key == key && key.Versioned() && row.Total() >= quorum && decide(row) != Unknown {
		return report(row), true
	}
	family := e.family(key)
	if len(family) == 0 {
		return Match{}, false
	}
	whole := pool(family)
	if stem := (tally.Row{Key: key.Stem(), Votes: whole.Votes}); tooPlain(stem) {
		return report(stem), true
	}

	// rivals are the variants that the id may mean instead of row.
	var rivals []tally.Row
	loneDissent := row.Votes == tally.Votes{tally.Vision: 2, tally.Text: 1} && row.Key != key.Stem()
	switch {
	case !found, loneDissent && decide(whole) == Sees:
		row, rivals = whole, family
	case key.Dated() && !row.Key.Dated():
		// Vision can come or go with a release, so a date is ignored only where it never has.
		rivals = slices.DeleteFunc(family, func(variant tally.Row) bool { return !variant.Key.Dated() })
	}
	if row.Total() < quorum {
		rivals = append(rivals, whole)
	}

	verdict := decide(row)
	unsupported := row.Total() == 1 && verdict != Unknown && decide(whole) != verdict
	if unsupported || slices.ContainsFunc(rivals, func(rival tally.Row) bool { return leansAgainst(rival, verdict) }) {
		return doubt(verdict, "variants of %s differ in whether they take images", whole.Spelling), true
	}
	if verdict == Sees {
		if blind, ok := e.blindNamesake(key, whole); ok {
			return doubt(verdict, "the name is easily confused with %s, which is text-only", blind.Spelling), true
		}
		if whole.Total() < quorum && key.SuggestsDrawing() {
			return Match{Reason: notChat}, true
		}
	}
	return report(row), true
}

// blindNamesake finds a text-only model that a yes may be a mistake about.
func (e evidence) blindNamesake(key modelid.Key, family tally.Row) (tally.Row, bool) {
	thin := family.Total() < quorum
	if key.SuggestsVision() || !thin && key.Versioned() {
		return tally.Row{}, false
	}
	// A name that leaves out the size or release, such as gemma3, covers them all.
	prefix := string(key.Stem()) + "-"
	for _, table := range e {
		for row := range table.WithPrefix(prefix) {
			covered := unicode.IsDigit(rune(row.Key[len(prefix)])) && !row.Key.SuggestsUnlocking()
			if covered && leansAgainst(row, Sees) && (thin || row.Total() > 1) {
				return row, true
			}
		}
	}
	row, _ := e.namedAfter(key)
	return row, thin && decide(row) == TextOnly && row.Total() >= quorum
}

// namedAfter finds the longest listed name inside key, other than its own variants.
func (e evidence) namedAfter(key modelid.Key) (tally.Row, bool) {
	for part := range key.Stem().Parts() {
		if row, ok := e.find(part); ok {
			return row, true
		}
	}
	return tally.Row{}, false
}

// pool adds up rows under the name of the most listed.
func pool(rows []tally.Row) tally.Row {
	whole := slices.MaxFunc(rows, func(a, b tally.Row) int { return a.Total() - b.Total() })
	whole.Votes = tally.Votes{}
	for _, row := range rows {
		for kind, votes := range row.Votes {
			whole.Votes[kind] += votes
		}
	}
	return whole
}
