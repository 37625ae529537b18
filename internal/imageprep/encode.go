package imageprep

import (
	"bytes"
	"encoding/binary"
	"image"

	"github.com/klauspost/compress/zlib"

	"github.com/dsh-vision/dsh-vision/internal/imageprep/jpegfile"
)

// encode returns the best form of the picture that takes at most limit bytes.
func encode(pic picture, lossy bool, limit int) (Part, error) {
	pic = pic.pad()
	size := pic.size()
	if !lossy {
		data, err := encodePNG(pic)
		if err != nil || len(data) <= limit {
			return Part{formatPNG.mediaType(), data, size.X, size.Y}, err
		}
	}
	for _, quality := range [...]int{85, 65, 45} {
		data, err := jpegfile.Encode(size, quality, func(r image.Rectangle) image.Image { return pic.crop(r).image() })
		if err != nil || len(data) <= limit {
			return Part{formatJPEG.mediaType(), data, size.X, size.Y}, err
		}
	}
	// This ends, because the smallest share of a request holds any picture of minSide.
	return encode(pic.resize(scaled(size, 3, 4)), true, limit)
}

// encodePNG writes a grey or RGB picture. image/png tries five filters on each
// row and has a slower compressor, which together take several times as long.
func encodePNG(pic picture) ([]byte, error) {
	const compression = 3
	size, channels := pic.size(), len(pic.planes)
	var compressed bytes.Buffer
	rows, err := zlib.NewWriterLevel(&compressed, compression)
	if err != nil {
		return nil, err
	}
	row, blank := make([]byte, 1+channels*size.X), make([]byte, size.X)
	row[0] = filterUp
	for y := range size.Y {
		for c, p := range pic.planes {
			above := blank
			if y > 0 {
				above = p.Row(y - 1)
			}
			for x, v := range p.Row(y) {
				row[1+channels*x+c] = v - above[x]
			}
		}
		if _, err := rows.Write(row); err != nil {
			return nil, err
		}
	}
	if err := rows.Close(); err != nil {
		return nil, err
	}

	colorType := byte(pngRGB)
	if pic.model == modelGray {
		colorType = pngGray
	}
	header := binary.BigEndian.AppendUint32(nil, uint32(size.X))
	header = binary.BigEndian.AppendUint32(header, uint32(size.Y))
	file := pngFile{
		header: newPNGChunk("IHDR", append(header, 8, colorType, 0, 0, 0)),
		data:   newPNGChunk("IDAT", compressed.Bytes()),
	}
	return bytes.Join(file.pieces(), nil), nil
}
