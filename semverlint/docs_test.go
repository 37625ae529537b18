package semverlint

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func readText(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestDocsShowRealRepairs(t *testing.T) {
	_, table, _ := strings.Cut(readText(t, "../docs/peer-ranges.md"), "| Before | After |")
	table, _, _ = strings.Cut(strings.ReplaceAll(table, `\|`, "|"), "\n\n")
	rows := regexp.MustCompile("(?m)^\\| `(.+)` \\| `(.+)` \\|$").FindAllStringSubmatch(table, -1)
	if len(rows) == 0 {
		t.Fatal("the docs have no table of repairs")
	}
	for _, row := range rows {
		report := lintText(declaring(PeerDependencies, DshPackage, row[1]), BuiltinReleases())
		if got := report.Ranges[0].Proposed; got != row[2] {
			t.Errorf("%s becomes %q, but the docs say %q", row[1], got, row[2])
		}
	}
}

func TestDocsShowARealGrid(t *testing.T) {
	_, grid, _ := strings.Cut(readText(t, "../docs/peer-ranges.md"), "```text\n")
	grid, _, _ = strings.Cut(grid, "```")
	if grid == "" || !strings.Contains(readText(t, "../testdata/scripts/lint_ranges.txtar"), grid) {
		t.Errorf("no golden has this grid:\n%s", grid)
	}
}
