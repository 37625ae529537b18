package catalog

import (
	"fmt"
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

const notChat = "this does not seem to be a chat model"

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
	if row.Key == key && key.Versioned() && row.Total() >= quorum && decide(row) != Unknown {
		return report(row), true
	}
	family := e.family(key)
	if len(family) == 0 {
		return Match{}, false
	}
	whole := pool(family)
	if plain := (tally.Row{Key: key.Stem(), Votes: whole.Votes}); tooPlain(plain) {
		return report(plain), true
	}
	// The family stands in for a missing row, and outvotes a variant's lone dissenter.
	loneDissent := row.Votes == tally.Votes{tally.Vision: 2, tally.Text: 1} && row.Key != key.Stem()
	pooled := !found || loneDissent && decide(whole) == Sees
	if pooled {
		row = whole
	}

	verdict := decide(row)
	contradicts := func(other tally.Row) bool {
		// Vision can come or go with a release, so a date is ignored only where it never has.
		relevant := pooled || key.Dated() && !row.Key.Dated() && other.Key.Dated()
		return relevant && leansAgainst(other, verdict)
	}
	outvoted := row.Total() == 1 && decide(whole) != verdict || row.Total() < quorum && leansAgainst(whole, verdict)
	if verdict != Unknown && (outvoted || slices.ContainsFunc(family, contradicts)) {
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
			if unicode.IsDigit(rune(row.Key[len(prefix)])) && decide(row) == TextOnly && (thin || row.Total() > 1) {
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

// doubt withholds a verdict.
func doubt(verdict Verdict, format string, args ...any) Match {
	return Match{Reason: fmt.Sprintf(format, args...), LooksLikeVision: verdict == Sees}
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

func decide(row tally.Row) Verdict {
	switch kind, ok := row.Majority(); {
	case !ok || tooPlain(row):
		return Unknown
	case kind == tally.Vision:
		return Sees
	}
	return TextOnly
}

func leansAgainst(row tally.Row, verdict Verdict) bool {
	yes, no := row.Votes[tally.Vision], row.Votes[tally.Text]
	return verdict == Sees && no > yes || verdict == TextOnly && yes > no
}

func tooPlain(row tally.Row) bool { return row.Key.Plain() && row.Total() < quorum }

func report(row tally.Row) Match {
	yes, no := row.Votes[tally.Vision], row.Votes[tally.Text]
	match := Match{Verdict: decide(row)}
	switch {
	case match.Verdict == Sees:
		match.Reason = fmt.Sprintf("%s %s with image input", share(yes, no), row.Spelling)
	case match.Verdict == TextOnly:
		match.Reason = fmt.Sprintf("%s %s as text-only", share(no, yes), row.Spelling)
	case !row.Chats():
		match.Reason = notChat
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
