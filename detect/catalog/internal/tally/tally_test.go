package tally

import (
	"fmt"
	"testing"

	"github.com/dsh-vision/dsh-vision/detect/catalog/internal/modelid"
)

func TestBuild(t *testing.T) {
	older := []Listing{{"one", "ant-1", Text}, {"two", "retired-1", Vision}}
	newer := []Listing{
		{"one", "acme/Ant-1", Vision},
		{"two-cn", "ant-1", Vision},
		{"two_ai", "ant_1", Vision},
		{"three", "eu/ant-1", Text},
		{"three", "us/ant-1", Vision},
		{"four", "ant-1", NotChat},
		{"five", "ant-1-fp8", Text},
		{"five", "auto", Vision},
	}
	if got, want := Build(older, newer), Table("ant-1\t2\t1\t1\tant-1\nretired-1\t1\t0\t0\tretired-1\n"); got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func TestBuildDropsVotesCastByDefault(t *testing.T) {
	listings := []Listing{{"careless", "rare-1", Text}, {"careless", "rare-2", Vision}, {"p0", "rare-3", Text}}
	for _, id := range []string{"ant-1", "ant-2", "ant-3"} {
		listings = append(listings, Listing{"careless", id, Text})
		for i := range 5 {
			listings = append(listings, Listing{fmt.Sprint("p", i), id, Vision})
		}
	}
	table := Build(listings)
	for key, want := range map[modelid.Key]Votes{"ant-1": {Vision: 5}, "rare-1": {}, "rare-2": {Vision: 1}, "rare-3": {Text: 1}} {
		if row, _ := table.Find(key); row.Votes != want {
			t.Errorf("%s has %v, want %v", key, row.Votes, want)
		}
	}
}

func TestFind(t *testing.T) {
	const table Table = "# comment\na\t1\t0\t0\tA\na-1\t2\t0\t0\tA 1\nb\t3\t0\t0\tB\n"
	for key, want := range map[modelid.Key]int{"a": 1, "a-1": 2, "b": 3, "": 0, "a-": 0, "aa": 0, "c": 0} {
		if row, ok := table.Find(key); row.Votes[Vision] != want || ok != (want > 0) {
			t.Errorf("Find(%q) = %+v, %v", key, row, ok)
		}
	}
}
