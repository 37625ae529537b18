package imageprep

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

var (
	red   = color.RGBA{200, 30, 30, 255}
	green = color.RGBA{30, 200, 30, 255}
	blue  = color.RGBA{30, 30, 200, 255}
	white = color.RGBA{255, 255, 255, 255}
	black = color.RGBA{0, 0, 0, 255}

	// cardQuarters is a card's colours: top left, top right, bottom left, bottom right.
	cardQuarters = [4]color.Color{red, green, blue, white}
	cardSize     = image.Pt(101, 67)
)

func fill(img draw.Image, r image.Rectangle, c color.Color) {
	draw.Draw(img, r, image.NewUniform(c), image.Point{}, draw.Src)
}

func card(size image.Point) *image.RGBA {
	img, middle := image.NewRGBA(image.Rectangle{Max: size}), half(size)
	for i, c := range cardQuarters {
		fill(img, image.Rectangle{Max: middle}.Add(image.Pt(i%2*middle.X, i/2*middle.Y)), c)
	}
	return img
}

func noise(size image.Point) *image.RGBA {
	img := image.NewRGBA(image.Rectangle{Max: size})
	_, _ = rand.NewChaCha8([32]byte{}).Read(img.Pix)
	for i := 3; i < len(img.Pix); i += 4 {
		img.Pix[i] = 255
	}
	return img
}

func converted(dst draw.Image, src image.Image) image.Image {
	draw.Draw(dst, dst.Bounds(), src, image.Point{}, draw.Src)
	return dst
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func asPNG(img image.Image) []byte {
	var out bytes.Buffer
	return must(&out, (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&out, img)).Bytes()
}

func asJPEG(img image.Image) []byte {
	var out bytes.Buffer
	return must(&out, jpeg.Encode(&out, img, &jpeg.Options{Quality: 90})).Bytes()
}

// fixture reads a file that testdata/make.py wrote.
func fixture(name string) []byte { return must(os.ReadFile(filepath.Join("testdata", name))) }

// exif is a TIFF block with a camera make, an orientation and then the given bytes.
func exif(order binary.AppendByteOrder, orientation uint16, rest string) []byte {
	out := []byte("II")
	if order == binary.BigEndian {
		out = []byte("MM")
	}
	out = order.AppendUint16(order.AppendUint32(order.AppendUint16(out, 42), 8), 2)
	for _, entry := range [][3]uint16{{0x010f, 2, 0}, {0x0112, 3, orientation}} {
		out = order.AppendUint32(order.AppendUint16(order.AppendUint16(out, entry[0]), entry[1]), 1)
		out = append(order.AppendUint16(out, entry[2]), 0, 0)
	}
	return append(append(out, 0, 0, 0, 0), rest...)
}

func jpegSegment(marker byte, body string) []byte {
	return append(binary.BigEndian.AppendUint16([]byte{0xff, marker}, uint16(len(body)+2)), body...)
}

func inserted(data []byte, at int, pieces ...[]byte) []byte {
	return slices.Concat(data[:at], slices.Concat(pieces...), data[at:])
}

const afterPNGHeader = len(pngSignature) + pngChunkOverhead + pngHeaderSize

func jpegWithEXIF(data, tiff []byte) []byte {
	return inserted(data, 2, jpegSegment(0xe1, "Exif\x00\x00"+string(tiff)))
}

func pngWithEXIF(data, tiff []byte) []byte {
	return inserted(data, afterPNGHeader, newPNGChunk("eXIf", tiff))
}

func webpWithEXIF(data, tiff []byte) []byte {
	return appendRIFFChunk(nil, "RIFF", appendRIFFChunk(slices.Clone(data[8:]), "EXIF", tiff))
}

// pngHeader starts a PNG file that claims a size.
func pngHeader(width, height uint32, depth, colorType byte) []byte {
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, width), height)
	return append([]byte(pngSignature), newPNGChunk("IHDR", append(header, depth, colorType, 0, 0, 0))...)
}

// checkLimits holds a part to the providers' limits, restated here so that a changed constant shows.
func checkLimits(t *testing.T, part Part) {
	t.Helper()
	config, name, err := image.DecodeConfig(bytes.NewReader(part.Data))
	if err != nil {
		t.Fatalf("the part is no image: %v", err)
	}
	if name != "png" && name != "jpeg" || part.MediaType != "image/"+name || config.Width != part.Width || config.Height != part.Height {
		t.Fatalf("a %s of %dx%d is labelled %s of %dx%d", name, config.Width, config.Height, part.MediaType, part.Width, part.Height)
	}
	if min(part.Width, part.Height) < 32 || max(part.Width, part.Height) > 2000 || len(part.Data) > 3_500_000 {
		t.Fatalf("%dx%d in %d bytes is past a provider's limit", part.Width, part.Height, len(part.Data))
	}
}

func decoded(t *testing.T, part Part) image.Image {
	t.Helper()
	checkLimits(t, part)
	img, _, err := image.Decode(bytes.NewReader(part.Data))
	if err != nil {
		t.Fatalf("decoding the part: %v", err)
	}
	return img
}

func prepareOne(t *testing.T, data []byte) Part {
	t.Helper()
	parts, err := Prepare(data)
	if err != nil || len(parts) != 1 {
		t.Fatalf("got %d parts and error %v, want one part", len(parts), err)
	}
	return parts[0]
}

// distance is the largest difference in a channel, alpha included, out of 255.
func distance(a, b color.Color) int {
	p, q := color.RGBAModel.Convert(a).(color.RGBA), color.RGBAModel.Convert(b).(color.RGBA)
	apart := func(x, y byte) int { return int(max(x, y) - min(x, y)) }
	return max(apart(p.R, q.R), apart(p.G, q.G), apart(p.B, q.B), apart(p.A, q.A))
}

func checkColor(t *testing.T, img image.Image, x, y int, want color.Color) {
	t.Helper()
	if got := img.At(x, y); distance(got, want) > 8 {
		t.Errorf("at (%d, %d): got %v, want %v", x, y, color.RGBAModel.Convert(got), want)
	}
}

func checkCard(t *testing.T, part Part, size image.Point, quarters [4]color.Color) {
	t.Helper()
	img := decoded(t, part)
	if got := img.Bounds().Size(); got != size {
		t.Fatalf("size %v, want %v", got, size)
	}
	for i, want := range quarters {
		checkColor(t, img, size.X*(1+i%2*2)/4, size.Y*(1+i/2*2)/4, want)
	}
}
