package jpegfile

import (
	"math/bits"

	"github.com/dsh-vision/dsh-vision/internal/imageprep/plane"
)

// progressiveBlock adds what a scan says to one block, and reports whether its codes were valid.
func (d *decoder) progressiveBlock(s *scan, c *scanChannel, index int) bool {
	kept := c.keptOf(index)
	switch {
	case s.first > 0 && s.refines:
		return d.refineBand(s, c, kept, &c.nonzero[index])
	case s.first > 0:
		return d.startBand(s, c, kept, &c.nonzero[index])
	case s.refines:
		kept[0] |= int16(d.bits(1)) << s.shift
		return true
	default:
		tok := d.next(c.dc)
		c.predictor += tok.value()
		kept[0] = c.predictor << s.shift
		return tok != invalidToken
	}
}

func (c *channel) keptOf(index int) []int16 { return c.kept[index*c.side*c.side:][:c.side*c.side] }

// endsBand reports whether the token ends this block's band, and if so reads how many more it ends.
func (d *decoder) endsBand(tok token) bool {
	if tok.zeros() < endOfBand {
		return false
	}
	n := uint(tok.zeros() - endOfBand)
	d.emptyBands = 1<<n + d.bits(n) - 1
	return true
}

// set stores coefficient k, which a token has just given. The token for 16 zeros gives a zero.
func (c *channel) set(kept []int16, nonzero *uint64, k int, value int16) {
	if value == 0 {
		return
	}
	*nonzero |= 1 << k
	if slot := int(c.slot[uint8(k)]); slot < len(kept) {
		kept[slot] = value
	}
}

func (d *decoder) startBand(s *scan, c *scanChannel, kept []int16, nonzero *uint64) bool {
	if d.emptyBands > 0 {
		d.emptyBands--
		return true
	}
	for k := s.first; k <= s.last; k++ {
		tok := d.next(c.ac)
		if d.endsBand(tok) {
			return tok != invalidToken
		}
		k += tok.zeros()
		c.set(kept, nonzero, k, tok.value()<<s.shift)
	}
	return true
}

// refineBand reads the next bit of each coefficient. A token places a new one
// by counting those still zero; each older one passed on the way has a bit of its own.
func (d *decoder) refineBand(s *scan, c *scanChannel, kept []int16, nonzero *uint64) bool {
	ahead := ^uint64(0) << s.first & (^uint64(0) >> (blockSize - 1 - s.last))
	if d.emptyBands > 0 {
		d.emptyBands--
		d.correct(s, c, kept, *nonzero&ahead)
		return true
	}
	for ahead != 0 {
		tok := d.next(c.ac)
		if d.endsBand(tok) {
			d.correct(s, c, kept, *nonzero&ahead)
			return tok != invalidToken
		}
		zeros := ahead &^ *nonzero
		for range tok.zeros() {
			zeros &= zeros - 1
		}
		target := zeros & -zeros // none if the count runs past the band
		d.correct(s, c, kept, *nonzero&ahead&(target-1))
		ahead &^= target | (target - 1)
		c.set(kept, nonzero, bits.TrailingZeros64(target), tok.value()<<s.shift)
	}
	return true
}

// correct reads a bit for each coefficient in the set. A one moves it away from zero.
func (d *decoder) correct(s *scan, c *scanChannel, kept []int16, set uint64) {
	start := d.pos
	for wanted := set & c.keeps; wanted != 0; wanted &= wanted - 1 {
		k := bits.TrailingZeros64(wanted)
		d.pos = start + uint(bits.OnesCount64(set&(wanted&-wanted-1)))
		value := &kept[c.slot[k]]
		*value += int16(d.bits(1)<<(s.shift&15)) * (*value>>15 | 1)
	}
	d.pos = start + uint(bits.OnesCount64(set))
}

func (c *channel) transformAll() {
	plane.InBands(c.grid.Y, func(top, bottom int) {
		for y := top; y < bottom; y++ {
			for x := range c.grid.X {
				c.transform(c.keptOf(y*c.grid.X+x), x, y)
			}
		}
	})
}
