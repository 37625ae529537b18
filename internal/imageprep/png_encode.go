package imageprep

import (
	"bytes"
	"encoding/binary"
	"hash/adler32"
	"runtime"
	"slices"

	"github.com/klauspost/compress/flate"
	"golang.org/x/sync/errgroup"

	"github.com/dsh-vision/dsh-vision/internal/imageprep/plane"
)

// encodePNG writes a grey or RGB picture. image/png tries five filters on each
// row and has a slower compressor, which together take several times as long.
func encodePNG(pic picture) ([]byte, error) {
	data, err := deflateInStrips(rowDifferences(pic))
	if err != nil {
		return nil, err
	}
	colorType := byte(pngRGB)
	if pic.model == modelGray {
		colorType = pngGray
	}
	header := binary.BigEndian.AppendUint32(nil, uint32(pic.size().X))
	header = binary.BigEndian.AppendUint32(header, uint32(pic.size().Y))
	file := pngFile{
		header: newPNGChunk("IHDR", append(header, 8, colorType, 0, 0, 0)),
		data:   newPNGChunk("IDAT", data),
	}
	return file.bytes(), nil
}

// rowDifferences filters each row by the one above.
func rowDifferences(pic picture) []byte {
	size, channels := pic.size(), len(pic.planes)
	stride := 1 + channels*size.X
	rows, blank := make([]byte, stride*size.Y), make([]byte, size.X)
	plane.InBands(size.Y, func(top, bottom int) {
		for y := top; y < bottom; y++ {
			row := rows[y*stride:][:stride]
			row[0] = filterUp
			for c, p := range pic.planes {
				above := blank
				if y > 0 {
					above = p.Row(y - 1)
				}
				for x, v := range p.Row(y) {
					row[1+channels*x+c] = v - above[x]
				}
			}
		}
	})
	return rows
}

// deflateInStrips makes one zlib stream on all processors. A flushed strip ends
// on a whole byte, so the next can follow it.
func deflateInStrips(data []byte) ([]byte, error) {
	const (
		zlibHeader  = "\x78\x5e"
		compression = 3
		stripSize   = 1 << 20 // fixed, so that every machine writes the same bytes
	)
	strips := make([][]byte, (len(data)+stripSize-1)/stripSize)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range strips {
		group.Go(func() error {
			var strip bytes.Buffer
			w, err := flate.NewWriter(&strip, compression)
			if err != nil {
				return err
			}
			if _, err := w.Write(data[i*stripSize : min((i+1)*stripSize, len(data))]); err != nil {
				return err
			}
			end := w.Flush
			if i == len(strips)-1 {
				end = w.Close
			}
			err = end()
			strips[i] = strip.Bytes()
			return err
		})
	}
	checksum := binary.BigEndian.AppendUint32(nil, adler32.Checksum(data))
	err := group.Wait()
	pieces := append([][]byte{[]byte(zlibHeader)}, strips...)
	return slices.Concat(append(pieces, checksum)...), err
}
