package detect

import (
	"bytes"
	"strings"

	"github.com/dsh-vision/dsh-vision/patch"
)

// stepKind says what a step's proof must show. A round takes steps of one kind,
// so that none hides behind another's effect.
type stepKind int

const (
	revives  stepKind = iota // mends a value that dsh rejects
	respells                 // mends a key that dsh ignores
	wakes                    // mends a whole item or section that dsh ignores
	declares                 // changes the input of one model, or prepares for that
)

// step is a fix, before its proof.
type step struct {
	patch.Fix
	kind  stepKind
	about subject
	span  patch.Span
	// A repair has the message of its finding, and a declaration its wish.
	message string
	wish    *wish
	// prepares marks a declaration that takes another round, such as a restated list.
	prepares bool
	refusal  string
}

// stepKey recognises a step in a later round, when its offsets have moved.
type stepKey struct {
	about                subject
	title, message, file string
}

func (s *step) key() stepKey {
	key := stepKey{about: s.about, title: s.Title, message: s.message}
	if len(s.Edits) > 0 {
		key.file = s.Edits[0].Span.File.Target()
	}
	return key
}

// mend makes a finding fixable by edits.
func (f *finding) mend(kind stepKind, title string, edits ...patch.Edit) {
	f.step = &step{Fix: patch.Fix{Title: title, Edits: edits}, kind: kind, about: f.about, span: f.Span, message: f.Message}
	f.Fix = &f.step.Fix
	if f.step.keepComments(); f.step.refusal != "" {
		f.withhold(f.step.refusal)
	}
}

// withhold takes a finding's fix back, and says why.
func (f *finding) withhold(why string) {
	if f.Fix != nil {
		f.Help = "fix leaves this to you: " + why
	}
	f.step, f.Fix = nil, nil
}

// keepComments gives each comment that an edit would drop a line of its own,
// below the edit. In the middle of a line there is no such place.
func (s *step) keepComments() {
	for i := range s.Edits {
		edit := &s.Edits[i]
		if len(s.droppedComments(edit.Span)) == 0 {
			continue
		}
		f := edit.Span.File
		line := f.Line(f.LineAt(edit.Span.End))
		if rest := bytes.TrimSpace(f.Data[min(edit.Span.End, line.End):line.End]); len(rest) > 0 && rest[0] != '#' {
			s.refusal = "the edit would drop a comment"
			return
		}
		edit.Span.End = max(edit.Span.End, line.End)
		indent := strings.Repeat(" ", len(line.Text())-len(strings.TrimLeft(line.Text(), " ")))
		for _, comment := range s.droppedComments(edit.Span) {
			edit.Text += f.Newline() + indent + comment
		}
	}
}

func (s *step) droppedComments(span patch.Span) []string {
	var dropped []string
	for line := range strings.Lines(span.Text()) {
		at := strings.Index(" "+strings.ReplaceAll(line, "\t", " "), " #")
		if at >= 0 && !s.writes(strings.TrimRight(line[at:], "\r\n")) {
			dropped = append(dropped, strings.TrimRight(line[at:], "\r\n"))
		}
	}
	return dropped
}

func (s *step) writes(text string) bool {
	for _, edit := range s.Edits {
		if strings.Contains(edit.Text, text) {
			return true
		}
	}
	return false
}
