// Package plane scales, turns, crops and pads one 8-bit channel of an image.
package plane

import (
	"bytes"
	"image"
	"runtime"
	"sync"
)

// Plane is a rectangle of samples. No method changes it, and a result may share its samples.
type Plane struct {
	Pix    []byte
	Stride int
	Size   image.Point
}

// New returns a plane of zeros.
func New(size image.Point) Plane {
	return Plane{make([]byte, size.X*size.Y), size.X, size}
}

// Row returns the samples of row y.
func (p Plane) Row(y int) []byte { return p.Pix[y*p.Stride:][:p.Size.X] }

// Crop returns the samples inside r.
func (p Plane) Crop(r image.Rectangle) Plane {
	return Plane{p.Pix[r.Min.Y*p.Stride+r.Min.X:], p.Stride, r.Size()}
}

// Pad returns a copy that is extended to size, to the right and below, with the given sample.
func (p Plane) Pad(size image.Point, fill byte) Plane {
	dst := Plane{bytes.Repeat([]byte{fill}, size.X*size.Y), size.X, size}
	for y := range p.Size.Y {
		copy(dst.Row(y), p.Row(y))
	}
	return dst
}

// Packed returns a copy whose stride is its width.
func (p Plane) Packed() Plane { return p.Pad(p.Size, 0) }

// InBands divides rows among the processors, and returns when all the work is done.
func InBands(rows int, work func(top, bottom int)) {
	const minRows = 64 // fewer are not worth a goroutine
	bands := max(1, min(runtime.GOMAXPROCS(0), rows/minRows))
	var group sync.WaitGroup
	for i := range bands {
		group.Go(func() { work(rows*i/bands, rows*(i+1)/bands) })
	}
	group.Wait()
}
