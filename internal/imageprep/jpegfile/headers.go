package jpegfile

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/jpeg"
	"slices"
)

const (
	blockSide = 8
	blockSize = blockSide * blockSide
	tableIDs  = 4
)

// component is one channel of the image.
type component struct {
	id      byte
	blocks  image.Point // in each minimum coded unit (MCU)
	quantID byte
	quant   *[blockSize]uint16 // in zigzag order; fixed by the component's first scan
}

// scan is one pass over some components, with the tables in force at that point.
type scan struct {
	parts       []scanPart
	first, last int  // the band of coefficients, in zigzag order
	refines     bool // adds one bit to what earlier scans gave
	shift       uint // the position of the lowest bit given
	interval    int  // MCUs between restart markers
	data        []byte
}

type scanPart struct {
	component int
	dc, ac    huffmanSpec
}

// huffmanSpec is 16 counts of codes by length, then the symbols.
type huffmanSpec []byte

const maxCodeBits = 16

// parser holds the tables that segments define for later scans. Each method
// accounts for every byte of its segment, so that none can carry anything else.
type parser struct {
	*File
	quant    [tableIDs]*[blockSize]uint16
	huffman  [2][tableIDs]huffmanSpec // DC, AC
	interval int
}

func nibbles(b byte) (high, low int) { return int(b >> 4), int(b & 15) }

func (p *parser) frame(body []byte, progressive bool) error {
	if p.components != nil || len(body) < 6 || len(body) != 6+3*int(body[5]) {
		return damaged("frame header")
	}
	if bits, count := body[0], body[5]; bits != 8 || count != 1 && count != 3 && count != 4 {
		return fmt.Errorf("it has %d channels of %d bits; convert it to PNG or ordinary JPEG", count, bits)
	}
	p.progressive = progressive
	p.Size = image.Pt(int(binary.BigEndian.Uint16(body[3:])), int(binary.BigEndian.Uint16(body[1:])))
	for spec := body[6:]; len(spec) > 0; spec = spec[3:] {
		across, down := nibbles(spec[1])
		if min(across, down) < 1 || max(across, down) > 4 || spec[2] >= tableIDs {
			return damaged("frame header")
		}
		p.components = append(p.components, component{id: spec[0], blocks: image.Pt(across, down), quantID: spec[2]})
	}
	return nil
}

func (p *parser) quantTables(body []byte) error {
	for len(body) > 0 {
		wide, id := nibbles(body[0])
		if body = body[1:]; wide > 1 || id >= tableIDs || len(body) < blockSize<<wide {
			return damaged("quantization table")
		}
		table := new([blockSize]uint16)
		for k := range table {
			if table[k] = uint16(body[k]); wide == 1 {
				table[k] = binary.BigEndian.Uint16(body[2*k:])
			}
		}
		p.quant[id], body = table, body[blockSize<<wide:]
	}
	return nil
}

func (p *parser) huffmanTables(body []byte) error {
	for len(body) > 0 {
		class, id := nibbles(body[0])
		if body = body[1:]; class > 1 || id >= tableIDs || len(body) < maxCodeBits {
			return damaged("Huffman table")
		}
		size, unused := maxCodeBits, 1<<maxCodeBits
		for i, count := range body[:maxCodeBits] {
			size += int(count)
			unused -= int(count) << (maxCodeBits - 1 - i)
		}
		if size > len(body) || unused < 0 {
			return damaged("Huffman table")
		}
		p.huffman[class][id], body = body[:size], body[size:]
	}
	return nil
}

// assumeStandardTables supplies the Huffman tables that webcam frames leave out.
// They are the standard's examples, which image/jpeg also writes.
func (p *parser) assumeStandardTables() error {
	isTables := func(segment []byte) bool { return segment[1] == dht }
	if p.progressive || slices.ContainsFunc(p.segments, isTables) {
		return nil
	}
	example, err := encodeStrip(image.NewRGBA(image.Rect(0, 0, 1, 1)), jpeg.DefaultQuality)
	if err != nil {
		return err
	}
	_, err = p.segment(example.segments[slices.IndexFunc(example.segments, isTables)])
	return err
}

func (p *parser) restartInterval(body []byte) error {
	if len(body) != 2 {
		return damaged("restart interval")
	}
	p.interval = int(binary.BigEndian.Uint16(body))
	return nil
}

func (p *parser) scan(header, data []byte) error {
	if len(header) < 6 || len(header) != 4+2*int(header[0]) || int(header[0]) > len(p.components) {
		return damaged("scan header")
	}
	s := scan{last: blockSize - 1, interval: p.interval, data: data}
	specs, band := header[1:len(header)-3], header[len(header)-3:]
	if p.progressive {
		high, low := nibbles(band[2])
		s.first, s.last, s.refines, s.shift = int(band[0]), int(band[1]), high != 0, uint(low)
		if s.first > s.last || s.last >= blockSize || s.first == 0 && s.last != 0 || s.first > 0 && header[0] > 1 {
			return damaged("scan header")
		}
	}
	// A scan lists components in the frame's order, which also tells apart those that share an id.
	for index := 0; len(specs) > 0; index, specs = index+1, specs[2:] {
		for index < len(p.components) && p.components[index].id != specs[0] {
			index++
		}
		dc, ac := nibbles(specs[1])
		if index == len(p.components) || max(dc, ac) >= tableIDs {
			return damaged("scan header")
		}
		c, part := &p.components[index], scanPart{index, p.huffman[0][dc], p.huffman[1][ac]}
		if c.quant == nil {
			c.quant = p.quant[c.quantID]
		}
		if c.quant == nil || part.dc == nil && s.first == 0 && !s.refines || part.ac == nil && s.last > 0 {
			return damaged("or missing table")
		}
		s.parts = append(s.parts, part)
	}
	p.scans = append(p.scans, s)
	return nil
}
