package patch

import (
	"bytes"
	"cmp"
	"slices"
)

// Edit replaces a span with text. An empty span inserts.
type Edit struct {
	Span Span
	Text string
}

// Fix is a group of edits that land together or not at all.
type Fix struct {
	Title string // imperative: "add `input: [text, image]`"
	Edits []Edit
}

// Plan is the pending change to a set of files. The zero Plan changes nothing.
type Plan struct {
	changes  []*Change
	byTarget map[string]*Change
}

// Change is what a plan does to one file.
type Change struct {
	File   *File // the file as it was read
	Remove bool

	base  []byte // the content that edits apply to
	kept  []run  // the bytes of File that survive in base
	edits []Edit // sorted, and none overlaps another
}

// Add takes in a fix, unless one of its edits overlaps an edit already planned.
// An edit that is already planned counts as taken in.
func (p *Plan) Add(fix Fix) bool {
	for _, edit := range fix.Edits {
		if _, _, overlaps := p.change(edit.Span.File).place(edit); overlaps {
			return false
		}
	}
	for _, edit := range fix.Edits {
		c := p.change(edit.Span.File)
		at, present, overlaps := c.place(edit)
		if overlaps {
			panic("patch: the edits of one fix overlap: " + fix.Title)
		}
		if !present {
			c.edits = slices.Insert(c.edits, at, edit)
		}
	}
	return true
}

// Put plans data as the whole content of f, creating it if it is missing.
func (p *Plan) Put(f *File, data []byte) {
	c := p.change(f)
	*c = Change{File: c.File, base: data}
}

// Remove plans to delete f, and any folders that this leaves empty.
func (p *Plan) Remove(f *File) {
	c := p.change(f)
	*c = Change{File: c.File, Remove: true}
}

// Clone returns a plan that can grow without affecting p.
func (p *Plan) Clone() *Plan {
	clone := &Plan{}
	for _, c := range p.changes {
		copied := clone.change(c.File)
		*copied = *c
		copied.edits = slices.Clone(c.edits)
	}
	return clone
}

// Advance applies the edits so far. Later edits must point into the files that
// Preview returns, which lets one fix build on another.
func (p *Plan) Advance() {
	for _, c := range p.changes {
		c.base, c.kept, c.edits = c.After(), c.survivors(), nil
	}
}

// Preview returns f as it will be once the plan is written. A nil plan changes nothing.
func (p *Plan) Preview(f *File) *File {
	if p == nil || len(p.changes) == 0 {
		return f
	}
	c := p.byTarget[f.Target()]
	if c == nil || c.isNoOp() {
		return f
	}
	return &File{Path: f.Path, Data: c.After(), Missing: c.Remove, Lock: f.Lock, Mask: f.Mask, target: f.target}
}

// Changes lists the files that will differ, in the order they joined the plan,
// which is also the order they are written in.
func (p *Plan) Changes() []*Change {
	return slices.DeleteFunc(slices.Clone(p.changes), (*Change).isNoOp)
}

func (p *Plan) change(f *File) *Change {
	c := p.byTarget[f.Target()]
	if c == nil {
		c = &Change{File: f, base: f.Data, kept: []run{{size: len(f.Data)}}}
		if p.byTarget == nil {
			p.byTarget = map[string]*Change{}
		}
		p.byTarget[f.Target()] = c
		p.changes = append(p.changes, c)
	}
	return c
}

// After is the file's new content.
func (c *Change) After() []byte {
	if len(c.edits) == 0 {
		return c.base
	}
	after := make([]byte, 0, len(c.base)+len(c.base)/4)
	done := 0
	for _, edit := range c.edits {
		after = append(append(after, c.base[done:edit.Span.Start]...), edit.Text...)
		done = edit.Span.End
	}
	return append(after, c.base[done:]...)
}

func (c *Change) isNoOp() bool {
	after := c.After()
	if c.File.Missing {
		return c.Remove || after == nil
	}
	return !c.Remove && bytes.Equal(after, c.File.Data)
}

// place finds where edit belongs. Two insertions at one offset overlap, since
// neither knows of the other.
func (c *Change) place(edit Edit) (at int, present, overlaps bool) {
	at, sameSpan := slices.BinarySearchFunc(c.edits, edit, func(a, b Edit) int {
		return cmp.Or(cmp.Compare(a.Span.Start, b.Span.Start), cmp.Compare(a.Span.End, b.Span.End))
	})
	if sameSpan {
		return at, c.edits[at].Text == edit.Text, c.edits[at].Text != edit.Text
	}
	overlaps = at > 0 && c.edits[at-1].Span.End > edit.Span.Start ||
		at < len(c.edits) && c.edits[at].Span.Start < edit.Span.End
	return at, false, overlaps
}

// run is a stretch of bytes that moves, unchanged, from one offset to another.
type run struct{ from, to, size int }

// survivors lists the bytes of the original file that are still in After.
func (c *Change) survivors() []run {
	var out []run
	kept, done, shift := c.kept, 0, 0
	keep := func(start, end int) {
		for len(kept) > 0 && kept[0].to < end {
			r := kept[0]
			if lo, hi := max(start, r.to), min(end, r.to+r.size); lo < hi {
				out = append(out, run{from: r.from + lo - r.to, to: lo + shift, size: hi - lo})
			}
			if r.to+r.size > end {
				return
			}
			kept = kept[1:]
		}
	}
	for _, edit := range c.edits {
		keep(done, edit.Span.Start)
		done = edit.Span.End
		shift += len(edit.Text) - (edit.Span.End - edit.Span.Start)
	}
	keep(done, len(c.base))
	return out
}
