package imageprep

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"slices"
	"testing"

	"github.com/klauspost/compress/zlib"
)

const secret = "48.8584N 2.2945E"

// The result with metadata must equal the result without, which rules out a leak in any encoding.
func checkSameResult(t *testing.T, clean []byte, tainted map[string][]byte) {
	t.Helper()
	want := prepareOne(t, clean).Data
	for name, data := range tainted {
		t.Run(name, func(t *testing.T) {
			if got := prepareOne(t, data).Data; !bytes.Equal(got, want) {
				t.Errorf("the result differs from that of the clean file; holds the secret: %t", bytes.Contains(got, []byte(secret)))
			}
		})
	}
}

func TestJPEGMetadataIsRemoved(t *testing.T) {
	thumbnail := asJPEG(noise(image.Pt(16, 16)))
	for _, clean := range [][]byte{asJPEG(card(cardSize)), fixture("card-progressive.jpg"), asJPEG(card(image.Pt(2100, 100)))} {
		lastScan, comment := bytes.LastIndex(clean, []byte("\xff\xda")), jpegSegment(0xfe, secret)
		tainted := map[string][]byte{
			"EXIF and its thumbnail": jpegWithEXIF(clean, exif(binary.BigEndian, 1, secret+string(thumbnail))),
			"JFIF thumbnail":         inserted(clean, 2, jpegSegment(0xe0, "JFIF\x00\x01\x01\x00\x00\x01\x00\x01\x04\x01"+secret)),
			"Adobe":                  inserted(clean, 2, jpegSegment(0xee, "Adobe\x00\x64\x00\x00\x00\x00\x01"+secret)),
			"before the last scan":   inserted(clean, lastScan, comment),
			"after the last scan":    inserted(clean, len(clean)-2, comment),
			"between segments":       inserted(clean, 2, comment, []byte(secret)),
			"trailer":                slices.Concat(clean, []byte(secret+"\xff\xd9")),
			"second image":           slices.Concat(clean, inserted(thumbnail, 2, comment)),
		}
		for marker := 0xe0; marker <= 0xfe; marker++ {
			tainted[fmt.Sprintf("segment %x", marker)] = inserted(clean, 2, jpegSegment(byte(marker), secret))
		}
		checkSameResult(t, clean, tainted)
	}
}

func TestJPEGWithoutAnEndHidesNothingInItsLastScan(t *testing.T) {
	whole := asJPEG(card(cardSize))
	open := whole[:len(whole)-2]
	checkSameResult(t, open, map[string][]byte{
		"trailer":      slices.Concat(open, []byte(secret)),
		"second image": slices.Concat(open, []byte(secret), whole),
	})
}

func TestJPEGTablesCarryNothingElse(t *testing.T) {
	clean := asJPEG(card(cardSize))
	for _, marker := range []byte{0xc0, 0xc4, 0xda, 0xdb} {
		at := bytes.Index(clean, []byte{0xff, marker})
		size := int(binary.BigEndian.Uint16(clean[at+2:]))
		padded := inserted(clean, at+2+size, []byte(secret))
		binary.BigEndian.PutUint16(padded[at+2:], uint16(size+len(secret)))
		if _, err := Prepare(padded); err == nil {
			t.Errorf("segment %x was accepted with extra bytes", marker)
		}
	}
}

func TestPNGMetadataIsRemoved(t *testing.T) {
	for _, clean := range [][]byte{asPNG(card(cardSize)), fixture("card-interlaced.png"), asPNG(card(image.Pt(2100, 100)))} {
		end := len(clean) - pngChunkOverhead
		tainted := map[string][]byte{
			"trailer":          slices.Concat(clean, []byte(secret), newPNGChunk("IDAT", []byte(secret)), clean[end:]),
			"in the end chunk": slices.Concat(clean[:end], []byte(newPNGChunk("IEND", []byte(secret)))),
		}
		for _, name := range []string{"tEXt", "zTXt", "iTXt", "eXIf", "iCCP", "tIME", "caBX", "fdAT", "PLTE", "IHDR", "prVt"} {
			chunk := newPNGChunk(name, []byte(secret))
			tainted[name+" first"], tainted[name+" last"] = inserted(clean, afterPNGHeader, chunk), inserted(clean, end, chunk)
		}
		checkSameResult(t, clean, tainted)
	}
}

func TestWebPAndGIFMetadataIsRemoved(t *testing.T) {
	webp, gif := fixture("card-lossless.webp"), fixture("card-animated.gif")
	checkSameResult(t, webp, map[string][]byte{
		"EXIF":    webpWithEXIF(webp, exif(binary.BigEndian, 1, secret)),
		"trailer": slices.Concat(webp, []byte(secret)),
	})
	const firstFrame = ",\x00\x00\x00\x00\x65\x00"
	comment := fmt.Appendf([]byte("\x21\xfe"), "%c%s\x00", len(secret), secret)
	checkSameResult(t, gif, map[string][]byte{"comment": inserted(gif, bytes.Index(gif, []byte(firstFrame)), comment)})
}

func TestColorsUnderTransparencyAreRemoved(t *testing.T) {
	erased := func(under *image.RGBA) []byte {
		img := &image.NRGBA{Pix: under.Pix, Stride: under.Stride, Rect: under.Rect}
		for i := 3; i < len(img.Pix); i += 4 {
			img.Pix[i] = 0
		}
		return asPNG(img)
	}
	checkSameResult(t, erased(card(cardSize)), map[string][]byte{"noise": erased(noise(cardSize))})
}

func TestImageThatFitsKeepsItsPixelData(t *testing.T) {
	for _, data := range [][]byte{asJPEG(noise(image.Pt(2000, 32))), fixture("card-progressive.jpg")} {
		_, pixels, found := bytes.Cut(data, []byte("\xff\xdb"))
		if !found || !bytes.HasSuffix(prepareOne(t, data).Data, pixels) {
			t.Error("a JPEG that fits was encoded again")
		}
	}
	if data := asPNG(noise(image.Pt(32, 2000))); !bytes.Equal(prepareOne(t, data).Data, data) {
		t.Error("a PNG that fits was encoded again")
	}
}

// rgbaPNG filters every row one way. All is black, and opaque but for the pixel at hole.
func rgbaPNG(filter byte, hole image.Point) []byte {
	const side = 32
	alpha := func(x, y int) int {
		if x < 0 || y < 0 || hole == image.Pt(x, y) {
			return 0
		}
		return 255
	}
	var data bytes.Buffer
	rows := zlib.NewWriter(&data)
	for y := range side {
		row := []byte{filter}
		for x := range side {
			left, up := alpha(x-1, y), alpha(x, y-1)
			paeth := min(max(left+up-alpha(x-1, y-1), 0), 255) // true of samples that are 0 or 255
			row = append(row, 0, 0, 0, byte(alpha(x, y)-[]int{0, left, up, (left + up) / 2, paeth}[filter]))
		}
		must(rows.Write(row))
	}
	must(0, rows.Close())
	return slices.Concat(pngHeader(side, side, 8, pngRGBA), newPNGChunk("IDAT", data.Bytes()), newPNGChunk("IEND", nil))
}

func TestUnusedAlphaIsToldWithoutDecoding(t *testing.T) {
	for filter := range byte(5) {
		if opaque := rgbaPNG(filter, image.Pt(-1, -1)); !bytes.Equal(prepareOne(t, opaque).Data, opaque) {
			t.Errorf("filter %d: an opaque image was encoded again", filter)
		}
		for _, hole := range []image.Point{{0, 0}, {31, 0}, {0, 31}, {31, 31}} {
			checkColor(t, decoded(t, prepareOne(t, rgbaPNG(filter, hole))), hole.X, hole.Y, white)
		}
	}
}
