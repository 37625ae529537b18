// Package tally counts how many providers list a model with image input, in a
// sorted text table that is searched as it stands.
package tally

import (
	"iter"
	"sort"
	"strconv"
	"strings"

	"github.com/dsh-vision/dsh-vision/detect/catalog/internal/modelid"
)

// Table has one line per Row, sorted by key, with tabs between the fields.
// Comment lines start with # and come first.
type Table string

// Row is what providers say about one key.
type Row struct {
	Key modelid.Key
	Votes
	Spelling string // the commonest way to write the key
}

// Votes counts providers by the kind that they list a model as.
type Votes [kinds]int

// Total is the number of providers.
func (v Votes) Total() int { return v[Vision] + v[Text] + v[NotChat] }

// Majority returns Vision or Text if three providers say so for each that says
// the other, and most take the model for a chat model.
func (v Votes) Majority() (Kind, bool) {
	const odds = 3
	switch {
	case !v.Chats():
		return NotChat, false
	case v[Vision] >= odds*v[Text]:
		return Vision, true
	}
	return Text, v[Text] >= odds*v[Vision]
}

// Chats reports whether most providers list a chat model.
func (v Votes) Chats() bool { return 2*v[NotChat] < v.Total() }

// Find returns the row of a key.
func (t Table) Find(key modelid.Key) (Row, bool) {
	for row := range t.WithPrefix(string(key) + "\t") {
		return row, true
	}
	return Row{}, false
}

// WithPrefix yields the rows whose line starts with prefix.
func (t Table) WithPrefix(prefix string) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		text := string(t)
		start := sort.Search(len(text), func(offset int) bool {
			return text[strings.LastIndexByte(text[:offset], '\n')+1:] >= prefix
		})
		for line := range strings.Lines(text[start:]) {
			if !strings.HasPrefix(line, prefix) || !yield(parseRow(line)) {
				return
			}
		}
	}
}

func parseRow(line string) Row {
	key, rest, _ := strings.Cut(line, "\t")
	row := Row{Key: modelid.Key(key)}
	for kind := range row.Votes {
		var count string
		count, rest, _ = strings.Cut(rest, "\t")
		row.Votes[kind], _ = strconv.Atoi(count) // Build wrote it
	}
	row.Spelling = strings.TrimSuffix(rest, "\n")
	return row
}
