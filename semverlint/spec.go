package semverlint

import (
	"fmt"
	"net/url"
	"strings"
	"unicode"

	"github.com/dsh-vision/dsh-vision/semverlint/gate"
	"github.com/dsh-vision/dsh-vision/semverlint/npmrange"
)

// Kind says what sort of value a dependency has.
type Kind string

// Only KindRange is judged release by release.
const (
	KindRange     Kind = "range"
	KindAny       Kind = "any"       // "*": installers take whatever is installed
	KindWorkspace Kind = "workspace" // pnpm puts in the local version when it publishes
	KindCatalog   Kind = "catalog"   // an entry of a pnpm catalog that was not found
	KindTag       Kind = "tag"
	KindSource    Kind = "source" // a path, URL, Git repository or alias
	KindInvalid   Kind = "invalid"
)

// maxRangeBytes keeps the work on one range small.
const maxRangeBytes = 8 << 10

const (
	workspacePrefix = "workspace:"
	catalogPrefix   = "catalog:"
)

// spec is a dependency's value, classified.
type spec struct {
	kind   Kind
	parsed npmrange.Range
	// fault says why the value is not a range, even where an installer takes it.
	fault string
}

func classify(text string) spec {
	if len(text) > maxRangeBytes {
		return spec{kind: KindInvalid, fault: fmt.Sprintf("longer than the limit of %d KiB", maxRangeBytes>>10)}
	}
	parsed, err := npmrange.Parse(text)
	trimmed := strings.TrimSpace(text)
	switch {
	case npmrange.Blank(text):
		return spec{KindAny, parsed, "empty"}
	case trimmed == "*":
		return spec{kind: KindAny, parsed: parsed}
	case err == nil:
		return spec{kind: KindRange, parsed: parsed}
	case gate.FollowsWorkspace(text):
		return spec{kind: KindWorkspace, fault: "pnpm fills this in for dependencies only"}
	case strings.HasPrefix(text, catalogPrefix):
		return spec{kind: KindCatalog, fault: "pnpm fills this in for dependencies only"}
	case strings.ContainsAny(text, `:/\`) || strings.HasPrefix(text, ".") || strings.HasSuffix(text, ".tgz"):
		return spec{kind: KindSource, fault: "a location, not a range"}
	case strings.IndexFunc(trimmed, unicode.IsLetter) == 0 && url.QueryEscape(trimmed) == trimmed:
		return spec{kind: KindTag, fault: "a tag, not a range"}
	}
	return spec{kind: KindInvalid, fault: err.Error()}
}

// respell guesses at the range behind another ecosystem's syntax, or returns "".
func respell(text string) string {
	if npmrange.Blank(text) {
		return "*"
	}
	if len(text) > maxRangeBytes {
		return ""
	}
	guess := strings.NewReplacer(",", " ", "，", " ", "&&", " ", "=>", ">=", "=<", "<=", "==", "", "||", "||", "|", "||").Replace(text)
	if guess = strings.Join(strings.Fields(guess), " "); classify(guess).kind != KindRange {
		return ""
	}
	return guess
}
