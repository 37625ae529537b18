// Package patch changes files by splicing bytes. It previews a change as a
// diff, writes it under lock with a backup, and takes it back. It knows nothing
// about what the files mean.
package patch

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"
)

// MaxFileBytes bounds a config file. One with 10,000 models takes under 1 MiB.
const MaxFileBytes = 8 << 20

const bom = "\xef\xbb\xbf"

// ErrTooLarge reports a file over MaxFileBytes.
var ErrTooLarge = fmt.Errorf("larger than the limit of %d MiB", MaxFileBytes>>20)

// File is a file's bytes as they were read. It is not safe for concurrent use.
type File struct {
	Path    string
	Data    []byte
	Missing bool

	// Lock names the lock file that the file's other writers honour, if any.
	Lock string
	// Mask returns a copy of its argument, of the same length and with the same
	// line breaks, in which secrets are overwritten. Nil means there are none.
	Mask func([]byte) []byte

	target     string
	lineStarts []int
	masked     []byte
	counted    struct{ offset, column int }
}

// Read reads a file that must exist.
func Read(path string) (*File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if info.IsDir() {
		return nil, &fs.PathError{Op: "read", Path: path, Err: errors.New("is a folder, not a file")}
	}
	r, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer r.Close()
	data := bytes.NewBuffer(make([]byte, 0, min(info.Size(), MaxFileBytes)+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(r, MaxFileBytes+1)); err != nil {
		return nil, err
	}
	if data.Len() > MaxFileBytes {
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrTooLarge}
	}
	return &File{Path: path, Data: data.Bytes()}, nil
}

// ReadOptional is Read, except that an absent file comes back marked Missing,
// ready for a plan to create it.
func ReadOptional(path string) (*File, error) {
	f, err := Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &File{Path: path, Missing: true}, nil
	}
	return f, err
}

// Target is the absolute path that holds the bytes, with symlinks followed.
// Two paths to one file have the same target.
func (f *File) Target() string {
	if f.target == "" {
		f.target = resolve(f.Path)
	}
	return f.target
}

func resolve(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(resolve(dir), filepath.Base(path))
	}
	return path
}

// Start is the offset of the first byte after a UTF-8 byte order mark.
func (f *File) Start() int {
	if bytes.HasPrefix(f.Data, []byte(bom)) {
		return len(bom)
	}
	return 0
}

// CheckEncoding names the cause for a file saved as UTF-16, as Windows
// PowerShell does. Neither dsh nor npm reads one.
func (f *File) CheckEncoding() error {
	if bytes.IndexByte(f.Data[:min(len(f.Data), 8)], 0) >= 0 ||
		bytes.HasPrefix(f.Data, []byte("\xff\xfe")) || bytes.HasPrefix(f.Data, []byte("\xfe\xff")) {
		return &SyntaxError{Span: f.Span(0, 0), Reason: "the file is saved as UTF-16; save it as UTF-8"}
	}
	return nil
}

// Newline is the line ending of the file's first line.
func (f *File) Newline() string {
	if i := bytes.IndexByte(f.Data, '\n'); i > 0 && f.Data[i-1] == '\r' {
		return "\r\n"
	}
	return "\n"
}

// Masked is the file's content as it may be shown.
func (f *File) Masked() []byte {
	if f.masked == nil {
		f.masked = f.mask(f.Data)
	}
	return f.masked
}

func (f *File) mask(data []byte) []byte {
	if f.Mask == nil {
		return data
	}
	return f.Mask(data)
}

// LineAt is the number, from 1, of the line that holds offset.
func (f *File) LineAt(offset int) int {
	line, _ := slices.BinarySearch(f.lines(), offset+1)
	return max(line, 1)
}

// Line spans a line without its ending. A number past the end gives the last line.
func (f *File) Line(number int) Span {
	starts := f.lines()
	number = min(max(number, 1), len(starts))
	start, end := starts[number-1], len(f.Data)
	if number < len(starts) {
		end = starts[number] - 1
	}
	if end > start && f.Data[end-1] == '\r' {
		end--
	}
	return f.Span(start, end)
}

func (f *File) lines() []int {
	if f.lineStarts == nil {
		f.lineStarts = lineStarts(f.Data)
		f.lineStarts[0] = f.Start()
	}
	return f.lineStarts
}

func lineStarts(data []byte) []int {
	starts := make([]int, 1, bytes.Count(data, []byte("\n"))+1)
	offset := 0
	for line := range bytes.Lines(data) {
		if offset += len(line); line[len(line)-1] == '\n' {
			starts = append(starts, offset)
		}
	}
	return starts
}

// Span is the half-open byte range from start to end.
func (f *File) Span(start, end int) Span { return Span{File: f, Start: start, End: end} }

// Span is a half-open byte range of a file. The zero Span points nowhere.
type Span struct {
	File       *File
	Start, End int
}

// IsZero reports whether the span points nowhere.
func (s Span) IsZero() bool { return s.File == nil }

// Text is the span's source, unmasked.
func (s Span) Text() string { return string(s.File.Data[s.Start:s.End]) }

// Path is the file's path, or "" for the zero Span.
func (s Span) Path() string {
	if s.IsZero() {
		return ""
	}
	return s.File.Path
}

// Position is the line and column where the span starts, both from 1, or 0 for
// the zero Span. Columns count characters.
func (s Span) Position() (line, column int) {
	if s.IsZero() {
		return 0, 0
	}
	f := s.File
	line = f.LineAt(s.Start)
	// Counting resumes from the last answer, since a whole file may be one line.
	if start := min(f.lines()[line-1], s.Start); f.counted.offset <= start || f.counted.offset > s.Start {
		f.counted.offset, f.counted.column = start, 1
	}
	f.counted.column += utf8.RuneCount(f.Data[f.counted.offset:s.Start])
	f.counted.offset = s.Start
	return line, f.counted.column
}

// SyntaxError reports where and why a file cannot be parsed. Reason never
// quotes the file, which may hold keys.
type SyntaxError struct {
	Span   Span
	Reason string
}

func (e *SyntaxError) Error() string {
	line, column := e.Span.Position()
	return fmt.Sprintf("%s:%d:%d: %s", e.Span.Path(), line, column, e.Reason)
}
