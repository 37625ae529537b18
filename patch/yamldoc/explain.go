package yamldoc

import (
	"bytes"
	"fmt"
	"sort"
	"strings"

	"github.com/dsh-vision/dsh-vision/patch"
)

const unknownAnchor = "this alias names no anchor above it"

// explain turns an error of yaml.v3 into the line at fault and its likely cause.
func (b *builder) explain(err error) *patch.SyntaxError {
	line, problem := splitError(err)
	span := b.lineAt(b.faultyLine(err, line))
	content := span.Text()
	switch {
	case strings.HasPrefix(problem, "unknown anchor"):
		problem = unknownAnchor
	case strings.Contains(content, "\r"):
		problem = "a carriage return without a line feed ends no line in this file; save it with LF or CRLF"
	case strings.Contains(content, "\x00"):
		problem = nullBytes
	case strings.Contains(problem, "tab character"):
		problem = tabIndents
	case strings.HasPrefix(content, "\u00a0") || strings.HasPrefix(content, "\u3000"):
		problem = "a no-break or full-width space indents this line; use plain spaces"
	case strings.Contains(content, "：") && !strings.Contains(content, ": "):
		problem = "this line has a full-width colon; use `: `"
	case strings.HasPrefix(content, "<<<<<<<") || strings.HasPrefix(content, "======="):
		problem = "this is a merge conflict marker"
	case strings.Contains(problem, "escape") || strings.Contains(problem, "hexdecimal"):
		problem = "in double quotes a backslash starts an escape; double it, or use single quotes"
	case strings.Contains(problem, "expected ',' or"):
		problem = "a comma or a closing bracket is missing on this line or above it"
	case strings.Contains(problem, "expected key") || strings.Contains(problem, "expected '-'") || strings.Contains(problem, "values are not allowed"):
		problem += "; check the indentation and colons here"
	}
	return &patch.SyntaxError{Span: span, Reason: problem}
}

// faultyLine improves on the line that yaml.v3 names, which is where the enclosing
// collection began, or none. The real one is the first at which the file, cut off
// there, fails in the same way.
func (b *builder) faultyLine(err error, named int) int {
	const searchable = 128 << 10
	if len(b.text) > searchable {
		return max(named, 1)
	}
	// Brackets that the cut leaves open must fail in another way than a missing comma.
	ending := ""
	if strings.Contains(err.Error(), "expected ',' or") {
		ending = ","
	}
	lines := bytes.SplitAfter(b.text, []byte("\n"))
	found := sort.Search(len(lines), func(i int) bool {
		_, _, cutErr := decode(append(bytes.Join(lines[:i+1], nil), ending...))
		return cutErr != nil && cutErr.Error() == err.Error()
	})
	if found == len(lines) {
		return min(named+1, len(b.lines))
	}
	return found + 1
}

func splitError(err error) (line int, problem string) {
	problem = strings.TrimPrefix(err.Error(), "yaml: ")
	if _, scanErr := fmt.Sscanf(problem, "line %d:", &line); scanErr == nil {
		_, problem, _ = strings.Cut(problem, ": ")
	}
	return line, problem
}

// lineAt spans the content of a line as yaml.v3 numbers them.
func (b *builder) lineAt(number int) patch.Span {
	data := b.file.Data
	start, end := b.cursor.offset(number, 1), b.cursor.offset(number+1, 1)
	start += spacesAt(data, start)
	return b.file.Span(start, start+len(bytes.TrimSuffix(bytes.TrimSuffix(data[start:end], []byte("\n")), []byte("\r"))))
}
