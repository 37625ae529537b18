package catalog

import (
	"fmt"
	"slices"

	"github.com/dsh-vision/dsh-vision/detect/catalog/internal/modelid"
	"github.com/dsh-vision/dsh-vision/detect/catalog/internal/tally"
)

const (
	// majority is how many providers it takes to outvote each dissenter.
	majority = 3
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

// settled reports whether the id is too widely listed to be worth reading more for.
func (e evidence) settled(id string) bool {
	row, _ := e.find(modelid.Parse(id).Key)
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

// listed judges a key by the nearest variant that has a row: itself, itself
// without some suffixes, or else all of its family together.
func (e evidence) listed(key modelid.Key) (Match, bool) {
	row, found := e.find(key)
	for shorter, ok := key.Shorter(); ok && !found; shorter, ok = shorter.Shorter() {
		row, found = e.find(shorter)
	}
	if row.Key == key && row.Total() >= quorum {
		return report(row), true
	}
	family := e.family(key)
	if len(family) == 0 {
		return Match{}, false
	}
	whole := pool(family)
	if !found {
		row = whole
	}
	verdict := decide(row)
	outvoted := row.Total() < quorum && decide(whole) != verdict
	// Vision can come or go with a release, so a date is only ignored where it never has.
	guessedRelease := (!found || key.Dated() && !row.Key.Dated()) && slices.ContainsFunc(family, func(other tally.Row) bool {
		return (!found || other.Key.Dated()) && opposed(decide(other), verdict)
	})
	if verdict != Unknown && (outvoted || guessedRelease) {
		return Match{Reason: fmt.Sprintf("variants of %s differ in whether they take images", whole.Spelling), LooksLikeVision: verdict == Sees}, true
	}
	return report(row), true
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

func opposed(a, b Verdict) bool { return a != b && a != Unknown && b != Unknown }

func decide(row tally.Row) Verdict {
	yes, no := row.Votes[tally.Vision], row.Votes[tally.Text]
	switch {
	case notChat(row), tooPlain(row):
		return Unknown
	case yes >= majority*no:
		return Sees
	case no >= majority*yes:
		return TextOnly
	}
	return Unknown
}

func notChat(row tally.Row) bool { return 2*row.Votes[tally.NotChat] >= row.Total() }

func tooPlain(row tally.Row) bool { return row.Key.Plain() && row.Total() < quorum }

func report(row tally.Row) Match {
	yes, no := row.Votes[tally.Vision], row.Votes[tally.Text]
	match := Match{Verdict: decide(row)}
	switch {
	case match.Verdict == Sees:
		match.Reason = fmt.Sprintf("%s %s with image input", share(yes, no), row.Spelling)
	case match.Verdict == TextOnly:
		match.Reason = fmt.Sprintf("%s %s as text-only", share(no, yes), row.Spelling)
	case notChat(row):
		match.Reason = row.Spelling + " is not listed as a chat model"
	case tooPlain(row):
		match.Reason = "the name is too short to tell which model it means"
		match.LooksLikeVision = yes > no
	default:
		match.Reason = fmt.Sprintf("providers disagree on %s: %d list image input, %d text only", row.Spelling, yes, no)
		match.LooksLikeVision = yes > no
	}
	return match
}

func share(agree, dissent int) string {
	switch {
	case dissent > 0:
		return fmt.Sprintf("%d of %d providers list", agree, agree+dissent)
	case agree == 1:
		return "one provider lists"
	}
	return fmt.Sprintf("%d providers list", agree)
}
