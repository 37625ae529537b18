package plane

import (
	"image"
	"math"
)

// The horizontal pass works on three rows at once, each in a 21-bit lane of a uint64, so one
// multiplication weighs three samples. A lane holds a sample, the fraction bits of
// a weight, and two bits for the filter's overshoot either way.
const (
	lanes      = 3
	laneBits   = 21
	weightBits = 11
	eachLane   = 1 | 1<<laneBits | 1<<(2*laneBits)
	// sumStart lifts a lane by 256, so that a negative sum borrows from no neighbour, and rounds it.
	sumStart = (256<<weightBits + 1<<(weightBits-1)) * eachLane
	// tapGroup is the number of taps that the inner loops take at a time.
	tapGroup = 4
)

// Resize scales the plane with a Catmull-Rom filter, widened when shrinking so that every sample counts.
func (p Plane) Resize(size image.Point) Plane {
	if size == p.Size {
		return p
	}
	across, down := newFilter(p.Size.X, size.X), newFilter(p.Size.Y, size.Y)
	dst := New(size)
	InBands(size.Y, func(top, bottom int) {
		sums := make([]int32, p.Size.X)
		packed := make([]uint64, p.Size.X+across.taps)
		for y := top; y < bottom; y += lanes {
			clear(packed)
			var out [lanes][]byte
			for lane := range lanes {
				row := min(y+lane, bottom-1)
				down.blendRows(sums, p, row)
				for x, sum := range sums {
					packed[x] |= uint64(min(max(sum>>weightBits, 0), 255)) << (lane * laneBits)
				}
				out[lane] = dst.Row(row)
			}
			across.blendColumns(out, packed)
		}
	})
	return dst
}

// filter gives, for each output position, the first input position and the weights from there on.
type filter struct {
	taps    int // a multiple of tapGroup; those past the input's end weigh nothing
	first   []int
	weights []int64
}

func newFilter(from, to int) filter {
	scale := float64(from) / float64(to)
	width := max(scale, 1)
	// The outermost tenth of the kernel is all but zero, and leaving it out often saves a group of taps.
	radius := 1.9 * width
	f := filter{taps: tapGroup * int(math.Ceil(2*radius/tapGroup)), first: make([]int, to)}
	f.weights = make([]int64, to*f.taps)
	cumulative := make([]float64, f.taps)
	for i := range to {
		center := (float64(i)+0.5)*scale - 0.5
		f.first[i] = max(0, int(math.Ceil(center-radius)))
		total := 0.0
		for t := range cumulative {
			if at := f.first[i] + t; at < from {
				total += catmullRom(math.Abs(float64(at)-center) / width)
			}
			cumulative[t] = total
		}
		// Rounding the running total makes the weights sum to exactly one, so flat areas stay flat.
		var given int64
		for t, sum := range cumulative {
			weight := int64(math.Round(sum/total*(1<<weightBits))) - given
			f.weights[i*f.taps+t] = weight
			given += weight
		}
	}
	return f
}

func catmullRom(distance float64) float64 {
	switch d := distance; {
	case d < 1:
		return (1.5*d-2.5)*d*d + 1
	case d < 2:
		return ((-0.5*d+2.5)*d-4)*d + 2
	}
	return 0
}

func (f *filter) blendRows(sums []int32, src Plane, y int) {
	for x := range sums {
		sums[x] = 1 << (weightBits - 1)
	}
	for t := 0; t < f.taps; t += tapGroup {
		row := func(i int) []byte { return src.Row(min(f.first[y]+t+i, src.Size.Y-1))[:len(sums)] }
		a, b, c, d, w := row(0), row(1), row(2), row(3), f.weights[y*f.taps+t:]
		wa, wb, wc, wd := int32(w[0]), int32(w[1]), int32(w[2]), int32(w[3])
		for x := range sums {
			sums[x] += wa*int32(a[x]) + wb*int32(b[x]) + wc*int32(c[x]) + wd*int32(d[x])
		}
	}
}

func (f *filter) blendColumns(out [lanes][]byte, packed []uint64) {
	weights := f.weights
	for x, first := range f.first {
		sum := uint64(sumStart)
		for t := 0; t < f.taps; t += tapGroup {
			s, w := packed[first+t:][:tapGroup], weights[t:][:tapGroup]
			sum += s[0]*uint64(w[0]) + s[1]*uint64(w[1]) + s[2]*uint64(w[2]) + s[3]*uint64(w[3])
		}
		weights = weights[f.taps:]
		sum = clampLanes(sum)
		out[0][x], out[1][x], out[2][x] = byte(sum), byte(sum>>laneBits), byte(sum>>(2*laneBits))
	}
}

// clampLanes turns sums into samples. After the lift by 256, bit 8 marks a sum in range and bit 9 one above it.
func clampLanes(sum uint64) uint64 {
	sum >>= weightBits
	inRange, above := sum>>8&eachLane, sum>>9&eachLane
	return sum&(inRange*255) | above*255
}
