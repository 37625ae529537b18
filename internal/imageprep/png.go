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
	"iter"
	"slices"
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

// pngChunk is a whole chunk: length, name, body and checksum.
type pngChunk []byte

func (c pngChunk) name() string { return string(c[4:8]) }
func (c pngChunk) body() []byte { return c[8 : len(c)-4] }

func (c pngChunk) intact() bool {
	return crc32.ChecksumIEEE(c[4:len(c)-4]) == binary.BigEndian.Uint32(c[len(c)-4:])
}

// pngChunks yields each whole chunk with its offset.
func pngChunks(data []byte) iter.Seq2[int, pngChunk] {
	return func(yield func(int, pngChunk) bool) {
		for at := 0; len(data)-at >= pngChunkOverhead; {
			size := pngChunkOverhead + int64(binary.BigEndian.Uint32(data[at:]))
			if size > int64(len(data)-at) || !yield(at, data[at:][:size]) {
				return
			}
			at += int(size)
		}
	}
}

// pngFile holds the chunks that make up the pixels. Being an allow-list, it
// leaves out text, EXIF, profiles, further frames and whatever follows the end.
type pngFile struct {
	header, palette, transparency pngChunk
	data                          []byte // the run of IDAT chunks
}

func (f *pngFile) deep() bool       { return f.header.body()[8] > 8 }
func (f *pngFile) colorType() byte  { return f.header.body()[9] }
func (f *pngFile) interlaced() bool { return f.header.body()[12] != 0 }

func (f *pngFile) size() image.Point {
	header := f.header.body()
	return image.Pt(int(binary.BigEndian.Uint32(header)), int(binary.BigEndian.Uint32(header[4:])))
}

func (s *source) readPNG(data []byte) error {
	var file pngFile
	exif, err := file.read(data)
	if file.header != nil {
		s.size, s.maxPixels = file.size(), maxPixels
		if file.deep() || file.interlaced() {
			s.maxPixels = maxCostlyPixels
		}
	}
	if err != nil {
		return err
	}
	s.orientation = exifOrientation(exif)
	s.strip = func() ([]byte, bool) {
		// Servers clip 16-bit samples, and drop alpha to show whatever colour lies under it.
		if file.deep() || !file.opaque() {
			return nil, false
		}
		return file.bytes(), true
	}
	s.decode = func(image.Point) (picture, error) {
		img, err := file.decode()
		if err != nil {
			return picture{}, err
		}
		return flatten(img, s.size, image.Point{}), nil
	}
	_, err = png.DecodeConfig(file.withData(bytes.NewReader(file.data)))
	return err
}

func (f *pngFile) read(data []byte) (exif []byte, err error) {
	if len(data) < len(pngSignature) {
		return nil, io.ErrUnexpectedEOF
	}
	data, ok := bytes.CutPrefix(data, []byte(pngSignature))
	if !ok {
		return nil, errors.New("it was altered as if it were text; copy it again in binary mode")
	}
	var dataStart int
	for at, chunk := range pngChunks(data) {
		switch name := chunk.name(); {
		case f.header == nil:
			if name != "IHDR" || len(chunk.body()) != pngHeaderSize {
				return nil, errors.New("it does not start with a header chunk")
			}
			f.header = chunk
		case name == "IEND" && f.data == nil:
			return nil, errNoPixels
		case name == "IEND":
			return exif, nil
		case name == "eXIf":
			exif = chunk.body()
			continue
		case name == "IDAT":
			if f.data == nil {
				dataStart = at
			} else if at != dataStart+len(f.data) {
				return nil, errors.New("its pixel data is interrupted")
			}
			f.data = data[dataStart : at+len(chunk)]
		case name == "PLTE" && f.colorType() == pngPalette:
			f.palette = chunk
		case name == "tRNS" && f.colorType() < pngGrayAlpha:
			f.transparency = chunk
		default:
			continue
		}
		if !chunk.intact() {
			return nil, fmt.Errorf("its %s chunk is damaged", chunk.name())
		}
	}
	return nil, io.ErrUnexpectedEOF
}

// head is what comes before the pixel data.
func (f *pngFile) head() []byte {
	return slices.Concat([]byte(pngSignature), f.header, f.palette, f.transparency)
}

func (f *pngFile) end() []byte { return newPNGChunk("IEND", nil) }

func (f *pngFile) bytes() []byte { return slices.Concat(f.head(), f.data, f.end()) }

// withData reads as the file would with these IDAT chunks.
func (f *pngFile) withData(chunks io.Reader) io.Reader {
	return io.MultiReader(bytes.NewReader(f.head()), chunks, bytes.NewReader(f.end()))
}

func newPNGChunk(name string, body []byte) pngChunk { return pngChunk(nil).refill(name, body) }

// refill makes another chunk in the memory of this one.
func (c pngChunk) refill(name string, body []byte) pngChunk {
	chunk := binary.BigEndian.AppendUint32(slices.Grow(c[:0], pngChunkOverhead+len(body)), uint32(len(body)))
	chunk = append(append(chunk, name...), body...)
	return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
}

// opaque reports whether an 8-bit image is known to have no transparent pixel.
// Most screenshots have an alpha channel that they do not use. Each row filter
// turns full alpha into fixed values, so inflating the rows is enough to tell.
func (f *pngFile) opaque() bool {
	if f.colorType() < pngGrayAlpha {
		return f.transparency == nil
	}
	if f.colorType() != pngRGBA || f.interlaced() {
		return false
	}
	rows, err := f.filteredRows()
	if err != nil {
		return false
	}
	row := make([]byte, 1+4*f.size().X)
	// By filter: the alpha of a row's first pixel, and of the others.
	want := [...][2]byte{filterNone: {255, 255}, filterLeft: {255, 0}, filterUp: {255, 255}, filterAverage: {255, 128}, filterPaeth: {255, 0}}
	for range f.size().Y {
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
