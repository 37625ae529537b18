package imageprep

import (
	"bytes"
	"compress/zlib"
	"image"
	"image/color/palette"
	"image/png"
	"reflect"
	"slices"
	"testing"
)

func TestPNGDecodesAsTheStandardLibraryDoes(t *testing.T) {
	src := noise(image.Pt(900, 700)) // several handovers, even at a byte a pixel
	for name, img := range map[string]image.Image{
		"RGB":     src,
		"grey":    converted(image.NewGray(src.Rect), src),
		"16-bit":  converted(image.NewNRGBA64(src.Rect.Inset(-5)), src),
		"palette": converted(image.NewPaletted(src.Rect, palette.Plan9[:16]), src),
	} {
		data := asPNG(img)
		var file pngFile
		must(file.read(data))
		if !reflect.DeepEqual(must(file.decode()), must(png.Decode(bytes.NewReader(data)))) {
			t.Errorf("%s: the pixels differ", name)
		}
	}
}

func TestPNGWithBrokenPixelDataIsRefused(t *testing.T) {
	const side = 8 // small enough to need padding, so that it is decoded
	deflated := func(size int) []byte {
		var stream bytes.Buffer
		w := zlib.NewWriter(&stream)
		must(w.Write(make([]byte, size)))
		must(0, w.Close())
		return stream.Bytes()
	}
	var file pngFile
	must(file.read(asPNG(image.NewGray(image.Rect(0, 0, side, side)))))
	whole := deflated(side * (1 + side))
	for want, stream := range map[string][]byte{
		"invalid header":        []byte("not zlib"),
		"corrupt input":         slices.Concat(whole[:2], []byte{0xff, 0xff}),
		"invalid checksum":      slices.Concat(whole[:len(whole)-4], make([]byte, 4)),
		"truncated":             whole[:len(whole)-6],
		"not enough pixel data": deflated(side),
		"too much pixel data":   deflated(20 * handoverSize),
	} {
		file.data = newPNGChunk("IDAT", stream)
		checkRefusal(t, file.bytes(), want)
	}
}
