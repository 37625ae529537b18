package patch

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

const contextLines = 3

// Diff is the plan as a unified diff, with secrets masked.
func (p *Plan) Diff() string {
	var out strings.Builder
	for _, c := range p.Changes() {
		out.WriteString(c.Diff(c.File.Path))
	}
	return out.String()
}

// Diff is the change as a unified diff under the given file name, with secrets
// masked. It follows the edits instead of searching for a common subsequence,
// so it is exact and linear however alike the lines are.
func (c *Change) Diff(name string) string {
	after := c.After()
	blocks := changedBlocks(c.File.Data, after, c.survivors())
	oldLines := slices.Collect(bytes.Lines(c.File.Masked()))
	newLines := slices.Collect(bytes.Lines(c.File.mask(after)))

	var out strings.Builder
	fmt.Fprintf(&out, "--- %s\n+++ %s\n", nameOrNull(name, c.File.Missing), nameOrNull(name, c.Remove))
	for len(blocks) > 0 {
		n := 1
		for n < len(blocks) && blocks[n].oldStart-blocks[n-1].oldEnd <= 2*contextLines {
			n++
		}
		writeHunk(&out, blocks[:n], oldLines, newLines)
		blocks = blocks[n:]
	}
	return out.String()
}

func nameOrNull(name string, absent bool) string {
	if absent {
		return "/dev/null"
	}
	return name
}

// block replaces a half-open range of old lines with one of new lines.
type block struct{ oldStart, oldEnd, newStart, newEnd int }

func changedBlocks(before, after []byte, kept []run) []block {
	oldLines, newLines := slices.Collect(bytes.Lines(before)), slices.Collect(bytes.Lines(after))
	newStarts := lineStarts(after)

	var blocks []block
	var open block
	closeAt := func(oldEnd, newEnd int) {
		b := block{open.oldStart, oldEnd, open.newStart, newEnd}
		for b.oldStart < b.oldEnd && b.newStart < b.newEnd && bytes.Equal(oldLines[b.oldStart], newLines[b.newStart]) {
			b.oldStart, b.newStart = b.oldStart+1, b.newStart+1
		}
		for b.oldStart < b.oldEnd && b.newStart < b.newEnd && bytes.Equal(oldLines[b.oldEnd-1], newLines[b.newEnd-1]) {
			b.oldEnd, b.newEnd = b.oldEnd-1, b.newEnd-1
		}
		if b.oldStart < b.oldEnd || b.newStart < b.newEnd {
			blocks = append(blocks, b)
		}
		open = block{oldStart: oldEnd + 1, newStart: newEnd + 1}
	}

	offset := 0
	for i, line := range oldLines {
		for len(kept) > 0 && kept[0].from+kept[0].size <= offset {
			kept = kept[1:]
		}
		if len(kept) > 0 && kept[0].from <= offset {
			j, startsLine := slices.BinarySearch(newStarts, offset-kept[0].from+kept[0].to)
			if startsLine && j >= open.newStart && bytes.Equal(line, newLines[j]) {
				closeAt(i, j)
			}
		}
		offset += len(line)
	}
	closeAt(len(oldLines), len(newLines))
	return blocks
}

func writeHunk(out *strings.Builder, blocks []block, oldLines, newLines [][]byte) {
	first, last := blocks[0], blocks[len(blocks)-1]
	above, below := min(contextLines, first.oldStart), min(contextLines, len(oldLines)-last.oldEnd)
	fmt.Fprintf(out, "@@ -%s +%s @@\n",
		lineRange(first.oldStart-above, last.oldEnd+below), lineRange(first.newStart-above, last.newEnd+below))

	write := func(sign byte, lines [][]byte) {
		for _, line := range lines {
			out.WriteByte(sign)
			out.Write(line)
			if line[len(line)-1] != '\n' {
				out.WriteString("\n\\ No newline at end of file\n")
			}
		}
	}
	done := first.oldStart - above
	for _, b := range blocks {
		write(' ', oldLines[done:b.oldStart])
		write('-', oldLines[b.oldStart:b.oldEnd])
		write('+', newLines[b.newStart:b.newEnd])
		done = b.oldEnd
	}
	write(' ', oldLines[done:done+below])
}

func lineRange(start, end int) string {
	if start == end {
		return fmt.Sprintf("%d,0", start)
	}
	return fmt.Sprintf("%d,%d", start+1, end-start)
}
