package catalog

import (
	"fmt"

	"github.com/dsh-vision/dsh-vision/detect/catalog/internal/tally"
)

const notChat = "this does not seem to be a chat model"

// decide is the verdict of one row taken alone.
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

// report puts a row's verdict into words.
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

// doubt withholds a verdict.
func doubt(verdict Verdict, format string, args ...any) Match {
	return Match{Reason: fmt.Sprintf(format, args...), LooksLikeVision: verdict == Sees}
}
