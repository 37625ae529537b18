package jpegfile

import (
	"image"
	"io"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/dsh-vision/dsh-vision/internal/imageprep/plane"
)

// Decode returns a plane for each component. Each is reduced as far as it can
// be without falling under the size that atLeast gives for it.
func (f *File) Decode(atLeast func(component int) image.Point) ([]plane.Plane, error) {
	var most image.Point
	for _, c := range f.components {
		most = image.Pt(max(most.X, c.blocks.X), max(most.Y, c.blocks.Y))
	}
	mcus, channels := ceilDiv(f.Size, most.Mul(blockSide)), make([]*channel, len(f.components))
	for i, c := range f.components {
		samples := ceilDiv(image.Pt(f.Size.X*c.blocks.X, f.Size.Y*c.blocks.Y), most)
		channels[i] = newChannel(c, mcus, samples, atLeast(i), f.progressive)
	}
	var group errgroup.Group
	for _, scans := range f.independentScans() {
		group.Go(func() error {
			d := decoder{progressive: f.progressive, mcus: mcus, channels: channels}
			for _, s := range scans {
				if err := d.scan(&s); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	planes := make([]plane.Plane, len(channels))
	for i, c := range channels {
		if f.progressive {
			c.transformAll()
		}
		planes[i] = c.out.Crop(image.Rectangle{Max: reduced(c.samples, c.side)})
	}
	return planes, nil
}

// independentScans groups the scans so that no two groups share a coefficient:
// those with DC coefficients, and each component's bands of AC coefficients.
func (f *File) independentScans() [][]scan {
	groups := make([][]scan, 1+len(f.components))
	for _, s := range f.scans {
		group := 0
		if s.first > 0 {
			group = 1 + s.parts[0].component
		}
		groups[group] = append(groups[group], s)
	}
	return groups
}

// scanChannel is a channel during one scan.
type scanChannel struct {
	*channel
	dc, ac    *huffmanTable
	predictor int16 // the last block's DC coefficient
}

type decoder struct {
	progressive bool
	mcus        image.Point
	channels    []*channel
	bitReader
	emptyBands int // blocks yet to come that have nothing new in this scan
}

// scan walks a scan's MCUs. When it has one component, each block is an MCU.
func (d *decoder) scan(s *scan) error {
	channels, mcus := make([]*scanChannel, len(s.parts)), d.mcus
	for i, part := range s.parts {
		channels[i] = &scanChannel{channel: d.channels[part.component], dc: newHuffmanTable(part.dc, false), ac: newHuffmanTable(part.ac, true)}
	}
	if len(channels) == 1 {
		mcus = reduced(channels[0].samples, 1)
	}
	if s.first > 0 && channels[0].side == 1 {
		return nil // every frequency in this scan would be discarded
	}
	if s.interval == 0 {
		d.data = slices.Grow(d.data[:0], len(s.data)+slack)
	}

	coded, untilRestart := s.data, 0
	for y := range mcus.Y {
		for x := range mcus.X {
			if untilRestart == 0 {
				coded, untilRestart, d.emptyBands = d.load(coded), s.interval, 0
				for _, c := range channels {
					c.predictor = 0
				}
			}
			untilRestart--
			for _, c := range channels {
				if err := d.unit(s, c, x, y); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// unit decodes one channel's blocks of an MCU.
func (d *decoder) unit(s *scan, c *scanChannel, mcuX, mcuY int) error {
	blocks := c.blocks
	if len(s.parts) == 1 {
		blocks = image.Pt(1, 1)
	}
	for y := mcuY * blocks.Y; y < (mcuY+1)*blocks.Y; y++ {
		for x := mcuX * blocks.X; x < (mcuX+1)*blocks.X; x++ {
			var valid bool
			if d.progressive {
				valid = d.progressiveBlock(s, c, y*c.grid.X+x)
			} else {
				valid = d.sequentialBlock(c, x, y)
			}
			if d.pos > d.end {
				return io.ErrUnexpectedEOF
			}
			if !valid {
				return damaged("block of pixels")
			}
		}
	}
	return nil
}

// sequentialBlock is where a large photo's time goes, so it keeps the bits in a register.
func (d *decoder) sequentialBlock(c *scanChannel, x, y int) bool {
	tok := d.next(c.dc)
	if tok == invalidToken {
		return false
	}
	var block [discard + 1]int16
	c.predictor += tok.value()
	block[0] = c.predictor

	data, pos, table := d.data, d.pos, c.ac
	for k := 1; k < blockSize; {
		bits := peek(data, pos)
		for last := pos + peekBits - maxTokenBits; pos <= last && k < blockSize; k++ {
			tok = table.lookup(bits)
			bits <<= tok.length()
			pos += tok.length()
			k += tok.zeros()
			block[c.slot[uint8(k)]] = tok.value()
		}
	}
	d.pos = pos
	c.transform(block[:], x, y)
	return tok != invalidToken
}
