// Package jpegfile reads a JPEG file's structure, copies it without metadata,
// decodes it at full size or a half, quarter or eighth, and encodes on all processors.
//
// image/jpeg only decodes at full size, which for a phone photo takes most of
// the time and memory that a whole command may use. Terms follow ITU-T T.81.
package jpegfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"io"
)

// Markers.
const (
	sofBaseline    = 0xc0
	sofExtended    = 0xc1
	sofProgressive = 0xc2
	dht            = 0xc4
	sofLast        = 0xcf
	rst0           = 0xd0
	rst7           = 0xd7
	soi            = 0xd8
	eoi            = 0xd9
	sos            = 0xda
	dqt            = 0xdb
	dri            = 0xdd
	appJFIF        = 0xe0
	appEXIF        = 0xe1
	appAdobe       = 0xee
)

// Each scan is a pass over the image, after a few tables. Encoders write about ten.
const (
	maxScans    = 64
	maxSegments = 16 * maxScans
)

// ColorSpace says what a file's components stand for.
type ColorSpace int

// The colour spaces of JPEG. CMYK is stored inverted, and YCCK is CMY turned into YCbCr beside an inverted K.
const (
	Gray ColorSpace = iota
	YCbCr
	RGB
	CMYK
	YCCK
)

// Common reports whether this is a colour space of JFIF, which every decoder knows.
func (s ColorSpace) Common() bool { return s == Gray || s == YCbCr }

// File is a parsed JPEG file. It refers to the bytes that it was parsed from.
type File struct {
	Size image.Point
	EXIF []byte // the first EXIF segment, from its "Exif" label on

	progressive bool
	components  []component
	scans       []scan
	segments    [][]byte // those that the pixels depend on, markers and scan data included
	jfif        bool
	adobe       []byte
	ended       bool // the end marker is there
}

// Parse reads the first image in data.
// Beside an error it returns what it had read by then.
func Parse(data []byte) (*File, error) {
	p := parser{File: new(File)}
	if !bytes.HasPrefix(data, []byte{0xff, soi}) {
		return p.File, damaged("start marker")
	}
	for at := 2; ; {
		at += nextMarker(data[at:])
		if at+2 > len(data) || data[at+1] == soi {
			break
		}
		if p.ended = data[at+1] == eoi; p.ended {
			break
		}
		size, err := p.segment(data[at:])
		if err != nil {
			return p.File, err
		}
		at += size
	}
	// Without an end marker, a sequential file may yet prove whole when it is decoded.
	if !p.ended && (p.progressive || p.scans == nil) {
		return p.File, io.ErrUnexpectedEOF
	}
	for _, c := range p.components {
		if c.quant == nil {
			return p.File, io.ErrUnexpectedEOF
		}
	}
	if p.scans == nil {
		return p.File, errors.New("it has no pixel data")
	}
	return p.File, nil
}

// nextMarker returns the offset of the next marker other than a restart, or else the length of data.
func nextMarker(data []byte) int {
	for at := 0; ; {
		i := bytes.IndexByte(data[at:], 0xff)
		if at += i + 1; i < 0 || at == len(data) {
			return len(data)
		}
		if next := data[at]; next != 0 && next != 0xff && !isRestart(next) {
			return at - 1
		}
	}
}

func isRestart(marker byte) bool { return rst0 <= marker && marker <= rst7 }

// segment reads the segment that data starts with, and returns its size.
func (p *parser) segment(data []byte) (size int, err error) {
	if len(data) < 4 {
		return 0, io.ErrUnexpectedEOF
	}
	marker, size := data[1], 2+int(binary.BigEndian.Uint16(data[2:]))
	if marker < sofBaseline || size < 4 {
		return 0, damaged("marker")
	}
	if size > len(data) {
		return 0, io.ErrUnexpectedEOF
	}
	switch body := data[4:size]; {
	case marker == sofBaseline, marker == sofExtended, marker == sofProgressive:
		err = p.frame(body, marker == sofProgressive)
	case marker == dht:
		err = p.huffmanTables(body)
	case marker == dqt:
		err = p.quantTables(body)
	case marker == dri:
		err = p.restartInterval(body)
	case marker == sos:
		if err := p.assumeStandardTables(); err != nil {
			return 0, err
		}
		coded := data[size:][:nextMarker(data[size:])]
		size += len(coded)
		err = p.scan(body, coded)
	case marker <= sofLast:
		err = errors.New("it uses arithmetic, lossless or hierarchical coding; convert it to PNG or ordinary JPEG")
	default:
		p.noteMetadata(marker, body)
		return size, nil
	}
	if p.segments = append(p.segments, data[:size]); len(p.segments) > maxSegments || len(p.scans) > maxScans {
		err = errors.New("it has too many scans or tables")
	}
	return size, err
}

func (f *File) noteMetadata(marker byte, body []byte) {
	switch {
	case marker == appJFIF && bytes.HasPrefix(body, []byte("JFIF\x00")):
		f.jfif = true
	case marker == appEXIF && bytes.HasPrefix(body, []byte("Exif\x00\x00")) && f.EXIF == nil:
		f.EXIF = body
	case marker == appAdobe && bytes.HasPrefix(body, []byte("Adobe")) && len(body) >= 12:
		f.adobe = body
	}
}

// ColorSpace follows the conventions of libjpeg, since the standard has none.
func (f *File) ColorSpace() ColorSpace {
	transformed := f.adobe != nil && f.adobe[11] != 0
	switch c := f.components; {
	case len(c) == 1:
		return Gray
	case len(c) == 4 && transformed:
		return YCCK
	case len(c) == 4:
		return CMYK
	case f.jfif || transformed:
		return YCbCr
	case f.adobe != nil || c[0].id == 'R' && c[1].id == 'G' && c[2].id == 'B':
		return RGB
	}
	return YCbCr
}

// Strip returns a file of only the tables, frame header and scans. It declines
// an unusual file, which some decoder would refuse or show in wrong colours.
func (f *File) Strip() ([]byte, bool) {
	if !f.ended || !f.ColorSpace().Common() {
		return nil, false
	}
	for i, c := range f.components {
		if most := max(c.blocks.X, c.blocks.Y); most > 2 || i > 0 && most > 1 {
			return nil, false
		}
	}
	return assemble(f.segments), true
}

func assemble(segments [][]byte) []byte {
	// A JFIF segment that says no more than "YCbCr, square pixels".
	const start = "\xff\xd8\xff\xe0\x00\x10JFIF\x00\x01\x01\x00\x00\x01\x00\x01\x00\x00"
	pieces := append([][]byte{[]byte(start)}, segments...)
	return bytes.Join(append(pieces, []byte{0xff, eoi}), nil)
}

func damaged(what string) error { return errors.New("it has a damaged " + what) }
