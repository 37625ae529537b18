package imageprep

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"image/png"
	"io"

	"github.com/klauspost/compress/zlib"
)

const (
	pngSignature     = "\x89PNG\r\n\x1a\n"
	pngChunkOverhead = 12 // length, name and checksum
	pngHeaderSize    = 13
)

// PNG colour types.
const (
	pngGray      = 0
	pngRGB       = 2
	pngPalette   = 3
	pngGrayAlpha = 4
	pngRGBA      = 6
)

// PNG row filters, each named for the neighbours that predict a sample.
const (
	filterNone = iota
	filterLeft
	filterUp
	filterAverage
	filterPaeth
)

// pngFile holds the chunks that make up the pixels. Being an allow-list, it
// leaves out text, EXIF, profiles, further frames and whatever follows the end.
type pngFile struct {
	header, palette, transparency []byte
	data                          [][]byte
}

func (f *pngFile) depth() byte      { return f.header[8] }
func (f *pngFile) colorType() byte  { return f.header[9] }
func (f *pngFile) interlaced() bool { return f.header[12] != 0 }

func (s *source) readPNG(data []byte) error {
	const headerAt = len(pngSignature) + 8
	if len(data) < headerAt+pngHeaderSize {
		return io.ErrUnexpectedEOF
	}
	file := &pngFile{header: data[headerAt:][:pngHeaderSize]}
	config, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return err
	}
	if !hasAt(data, headerAt-4, "IHDR") {
		return errors.New("it does not start with a header chunk")
	}
	s.size, s.maxPixels = image.Pt(config.Width, config.Height), maxPixels
	if file.depth() > 8 || file.interlaced() {
		s.maxPixels = maxDeepPixels
	}
	s.strip = func() ([]byte, bool) {
		// Servers clip 16-bit samples, and drop alpha to show whatever colour lies under it.
		if file.depth() > 8 || !file.opaque(s.size) {
			return nil, false
		}
		return file.bytes(), true
	}
	s.decode = func(image.Point) (picture, error) {
		img, err := png.Decode(bytes.NewReader(file.bytes()))
		if err != nil {
			return picture{}, err
		}
		return flatten(img, s.size, image.Point{}), nil
	}
	exif, err := file.readChunks(data[len(pngSignature):])
	s.orientation = exifOrientation(exif)
	return err
}

func (f *pngFile) readChunks(rest []byte) (exif []byte, err error) {
	for len(rest) >= pngChunkOverhead {
		size := binary.BigEndian.Uint32(rest)
		if int64(size) > int64(len(rest)-pngChunkOverhead) {
			break
		}
		checked, body := rest[4:8+size], rest[8:8+size]
		name, checksum := string(rest[4:8]), binary.BigEndian.Uint32(rest[8+size:])
		rest = rest[pngChunkOverhead+size:]
		switch {
		case name == "IEND" && f.data == nil:
			return nil, errors.New("it has no pixel data")
		case name == "IEND":
			return exif, nil
		case name == "eXIf":
			exif = body
			continue
		case name == "IDAT" && size > 0:
			f.data = append(f.data, body)
		case name == "PLTE" && f.colorType() == pngPalette && f.palette == nil:
			f.palette = body
		case name == "tRNS" && f.colorType() < pngGrayAlpha:
			f.transparency = body
		default:
			continue
		}
		if crc32.ChecksumIEEE(checked) != checksum {
			return nil, fmt.Errorf("its %s chunk is damaged", name)
		}
	}
	return nil, io.ErrUnexpectedEOF
}

func (f *pngFile) bytes() []byte {
	out := appendPNGChunk([]byte(pngSignature), "IHDR", f.header)
	if f.palette != nil {
		out = appendPNGChunk(out, "PLTE", f.palette)
	}
	if f.transparency != nil {
		out = appendPNGChunk(out, "tRNS", f.transparency)
	}
	out = appendPNGChunk(out, "IDAT", bytes.Join(f.data, nil))
	return appendPNGChunk(out, "IEND", nil)
}

func appendPNGChunk(dst []byte, name string, body []byte) []byte {
	dst = binary.BigEndian.AppendUint32(dst, uint32(len(body)))
	start := len(dst)
	dst = append(append(dst, name...), body...)
	return binary.BigEndian.AppendUint32(dst, crc32.ChecksumIEEE(dst[start:]))
}

// opaque reports whether an 8-bit image is known to have no transparent pixel.
// Most screenshots have an alpha channel that they do not use. Each row filter
// turns full alpha into fixed values, so inflating the rows is enough to tell.
func (f *pngFile) opaque(size image.Point) bool {
	if f.colorType() < pngGrayAlpha {
		return f.transparency == nil
	}
	if f.colorType() != pngRGBA || f.interlaced() {
		return false
	}
	rows, err := zlib.NewReader(bytes.NewReader(bytes.Join(f.data, nil)))
	if err != nil {
		return false
	}
	row := make([]byte, 1+4*size.X)
	// By filter: the alpha of a row's first pixel, and of the others.
	want := [...][2]byte{filterNone: {255, 255}, filterLeft: {255, 0}, filterUp: {255, 255}, filterAverage: {255, 128}, filterPaeth: {255, 0}}
	for range size.Y {
		if _, err := io.ReadFull(rows, row); err != nil || row[0] > filterPaeth || row[4] != want[row[0]][0] {
			return false
		}
		others := want[row[0]][1]
		for i := 8; i < len(row); i += 4 {
			if row[i] != others {
				return false
			}
		}
		// From the second row on, the row above is opaque rather than absent.
		want[filterUp], want[filterAverage], want[filterPaeth] = [2]byte{}, [2]byte{128, 0}, [2]byte{}
	}
	return true
}
