package jpegfile

import (
	"image"
	"slices"

	"github.com/dsh-vision/dsh-vision/internal/imageprep/plane"
)

// channel is a component being decoded. Of each block it keeps the side×side
// lowest frequencies, which transform into as many samples.
type channel struct {
	component
	samples image.Point // at full size
	grid    image.Point // in blocks, to the end of the last MCU
	side    int
	slot    [256]uint8         // by zigzag index, even past the end: the place among those kept, or discard
	keeps   uint64             // a bit for each zigzag index that has a place
	factor  [blockSize]float32 // by place: undoes quantization, and scales for the transform
	out     plane.Plane

	// A progressive file's blocks are whole only after the last scan.
	kept    []int16
	nonzero []uint64 // for each block, a bit for each coefficient, kept or not
}

// discard is the slot of a frequency too high for the reduced size.
const discard = blockSize

func newChannel(c component, mcus, samples, atLeast image.Point, progressive bool) *channel {
	ch := &channel{component: c, samples: samples, side: blockSide, grid: image.Pt(mcus.X*c.blocks.X, mcus.Y*c.blocks.Y)}
	for ch.side > 1 {
		if size := reduced(samples, ch.side/2); size.X < atLeast.X || size.Y < atLeast.Y {
			break
		}
		ch.side /= 2
	}
	for k := range ch.slot {
		ch.slot[k] = discard
	}
	for k, at := range zigzag() {
		if max(at.X, at.Y) < ch.side {
			place := at.Y*ch.side + at.X
			ch.keeps |= 1 << k
			ch.slot[k], ch.factor[place] = uint8(place), float32(c.quant[k])*basisScale(at.X)*basisScale(at.Y)
		}
	}
	ch.out = plane.New(ch.grid.Mul(ch.side))
	if blocks := ch.grid.X * ch.grid.Y; progressive {
		ch.kept, ch.nonzero = make([]int16, blocks*ch.side*ch.side), make([]uint64, blocks)
	}
	return ch
}

// zigzag lists a block's frequencies in the order they are coded: along the diagonals, to and fro.
func zigzag() []image.Point {
	order := make([]image.Point, 0, blockSize)
	for sum := range 2*blockSide - 1 {
		start := len(order)
		for x := max(0, sum-blockSide+1); x <= min(sum, blockSide-1); x++ {
			order = append(order, image.Pt(x, sum-x))
		}
		if sum%2 == 1 {
			slices.Reverse(order[start:])
		}
	}
	return order
}

// reduced is the size of a plane whose blocks have the given side.
func reduced(samples image.Point, side int) image.Point {
	return ceilDiv(samples.Mul(side), image.Pt(blockSide, blockSide))
}

func ceilDiv(a, b image.Point) image.Point { return image.Pt((a.X+b.X-1)/b.X, (a.Y+b.Y-1)/b.Y) }
