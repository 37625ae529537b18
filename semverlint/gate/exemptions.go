package gate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// ExemptionsFile is the file in a profile that `dsh plugin allow-version` writes.
const ExemptionsFile = "compatibility.json"

// Exemptions maps a plugin's name@version to the exact dsh releases on which the
// user allowed it to run. A nil map exempts nothing.
type Exemptions map[string][]string

// ParseExemptions reads compatibility.json from its bytes on disk. As in dsh, a
// bad record is dropped and a bad file exempts nothing; problems holds a clause
// for each.
func ParseExemptions(data []byte) (exemptions Exemptions, problems []string) {
	records, err := decodeObject(data)
	if err != nil {
		return nil, []string{err.Error()}
	}
	exemptions = Exemptions{}
	for _, key := range slices.Sorted(maps.Keys(records)) {
		releases, ok := exactVersions(records[key])
		switch {
		case !isPackageID(key):
			problems = append(problems, fmt.Sprintf("%q is not an exact name@version", key))
		case !ok:
			problems = append(problems, fmt.Sprintf("%q does not hold a list of exact dsh versions", key))
		default:
			exemptions[key] = releases
		}
	}
	return exemptions, problems
}

func exactVersions(value any) ([]string, bool) {
	items, ok := value.([]any)
	var versions []string
	for _, item := range items {
		version, _ := item.(string)
		ok = ok && isExactVersion(version)
		versions = append(versions, version)
	}
	return versions, ok
}

func isExactVersion(text string) bool {
	_, err := semver.StrictNewVersion(text)
	return err == nil
}

func isPackageID(key string) bool {
	rest, scoped := strings.CutPrefix(key, "@")
	name, version, _ := strings.Cut(rest, "@")
	if scoped {
		var scope string
		if scope, name, _ = strings.Cut(name, "/"); !isNamePart(scope) {
			return false
		}
	}
	return isNamePart(name) && isExactVersion(version)
}

func isNamePart(part string) bool {
	const alphanumeric = "abcdefghijklmnopqrstuvwxyz0123456789"
	return strings.IndexAny(part, alphanumeric) == 0 && strings.Trim(part, alphanumeric+"._-") == ""
}
