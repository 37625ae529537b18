package imageprep

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestEveryKindOfFileKeepsItsColors(t *testing.T) {
	plain := card(cardSize)
	baseline := asJPEG(plain)
	tables, scan := bytes.LastIndex(baseline, []byte("\xff\xc4")), bytes.LastIndex(baseline, []byte("\xff\xda"))
	files := map[string][]byte{
		"PNG":                         asPNG(plain),
		"16-bit PNG":                  asPNG(converted(image.NewRGBA64(plain.Rect), plain)),
		"palette PNG":                 asPNG(converted(image.NewPaletted(plain.Rect, cardQuarters[:]), plain)),
		"PNG with a damaged comment":  inserted(asPNG(plain), afterPNGHeader, []byte("\x00\x00\x00\x01tEXta\x00\x00\x00\x00")),
		"JPEG":                        baseline,
		"JPEG without an end marker":  baseline[:len(baseline)-2],
		"JPEG with fill bytes":        inserted(baseline, len(baseline)-2, []byte("\xff\xff")),
		"JPEG without Huffman tables": slices.Concat(baseline[:tables], baseline[scan:]),
	}
	for _, path := range must(filepath.Glob("testdata/card-*")) {
		files[filepath.Base(path)] = must(os.ReadFile(path))
	}
	for name, data := range files {
		t.Run(name, func(t *testing.T) {
			checkCard(t, prepareOne(t, data), cardSize, cardQuarters)

			// An orientation forces the same file through the decoder.
			if turn := withEXIF(data); turn != nil {
				turned := prepareOne(t, turn(data, exif(binary.BigEndian, 3, "")))
				checkCard(t, turned, cardSize, [4]color.Color{white, blue, green, red})
			}
		})
	}
}

func withEXIF(data []byte) func(data, tiff []byte) []byte {
	return map[format]func(data, tiff []byte) []byte{
		formatJPEG: jpegWithEXIF, formatPNG: pngWithEXIF, formatWebP: webpWithEXIF,
	}[must(inspect(data)).format]
}

func TestGrayscale(t *testing.T) {
	large := card(image.Pt(4000, 400))
	var grays [4]color.Color
	for i, c := range cardQuarters {
		grays[i] = color.GrayModel.Convert(c)
	}
	gray := converted(image.NewGray(large.Rect), large)
	for _, data := range [][]byte{asJPEG(gray), asPNG(gray), asPNG(converted(image.NewGray16(large.Rect), large))} {
		checkCard(t, prepareOne(t, data), image.Pt(2000, 200), grays)
	}
}

func TestUnusualFilesAreNotPassedOn(t *testing.T) {
	deep := asPNG(converted(image.NewGray16(image.Rectangle{Max: cardSize}), card(cardSize)))
	if model := decoded(t, prepareOne(t, deep)).ColorModel(); model == color.Gray16Model {
		t.Error("a 16-bit PNG stayed 16-bit")
	}
	for _, name := range []string{"card-cmyk.jpg", "card-ycck.jpg", "card-rgb.jpg", "card-411.jpg", "card-uneven.jpg"} {
		img, ok := decoded(t, prepareOne(t, fixture(name))).(*image.YCbCr)
		if !ok || img.SubsampleRatio != image.YCbCrSubsampleRatio420 {
			t.Errorf("%s did not become an ordinary JPEG", name)
		}
	}
}

func TestOrientation(t *testing.T) {
	// What EXIF says a viewer shows, for a stored red, green, blue and white.
	want := map[uint16][4]color.Color{
		0: cardQuarters, 1: cardQuarters, 9: cardQuarters,
		2: {green, red, white, blue},
		3: {white, blue, green, red},
		4: {blue, white, red, green},
		5: {red, blue, green, white},
		6: {blue, red, white, green},
		7: {white, green, blue, red},
		8: {green, white, red, blue},
	}
	for name, file := range map[string]struct {
		data []byte
		size image.Point
	}{
		"JPEG":        {asJPEG(card(cardSize)), cardSize},
		"scaled JPEG": {asJPEG(card(image.Pt(4032, 2016))), image.Pt(2000, 1000)},
		"PNG":         {asPNG(card(cardSize)), cardSize},
		"WebP":        {fixture("card-lossy.webp"), cardSize},
	} {
		for value, quarters := range want {
			t.Run(fmt.Sprint(name, " ", value), func(t *testing.T) {
				order := []binary.AppendByteOrder{binary.BigEndian, binary.LittleEndian}[value%2]
				size := file.size
				if 5 <= value && value <= 8 {
					size = image.Pt(size.Y, size.X)
				}
				checkCard(t, prepareOne(t, withEXIF(file.data)(file.data, exif(order, value, ""))), size, quarters)
			})
		}
	}
}

func TestTransparentContentStaysVisible(t *testing.T) {
	bounds, bar, other := image.Rectangle{Max: cardSize}, image.Rect(40, 20, 60, 50), image.Rect(70, 20, 72, 50)
	drawn := func(first, second color.Color) *image.NRGBA {
		img := image.NewNRGBA(bounds)
		fill(img, bar, first)
		fill(img, other, second)
		return img
	}
	palette := color.Palette{color.Transparent, black}
	paletted := converted(image.NewPaletted(bounds, palette), drawn(black, black)).(*image.Paletted)
	var cropped bytes.Buffer
	must(0, gif.EncodeAll(&cropped, &gif.GIF{
		Image:  []*image.Paletted{paletted.SubImage(bar).(*image.Paletted)},
		Delay:  []int{0},
		Config: image.Config{ColorModel: palette, Width: cardSize.X, Height: cardSize.Y},
	}))

	for name, c := range map[string]struct {
		data          []byte
		bar, backdrop color.Color
	}{
		"black":           {asPNG(drawn(black, black)), black, white},
		"white":           {asPNG(drawn(white, white)), white, black},
		"white and black": {asPNG(drawn(white, black)), white, color.Gray{128}},
		"half clear":      {asPNG(drawn(color.NRGBA{A: 128}, black)), color.Gray{127}, white},
		"nothing":         {asPNG(image.NewNRGBA(bounds)), white, white},
		"16-bit":          {asPNG(converted(image.NewNRGBA64(bounds), drawn(black, black))), black, white},
		"palette":         {asPNG(paletted), black, white},
		"GIF frame":       {cropped.Bytes(), black, white},
		"lossy WebP":      {fixture("bar-lossy.webp"), black, white},
		"WebP frame":      {fixture("bar-animated.webp"), black, white},
	} {
		t.Run(name, func(t *testing.T) {
			img := decoded(t, prepareOne(t, c.data))
			if img.Bounds() != bounds {
				t.Fatalf("bounds %v, want %v", img.Bounds(), bounds)
			}
			checkColor(t, img, 50, 35, c.bar)
			checkColor(t, img, 10, 10, c.backdrop)
			checkColor(t, img, 90, 60, c.backdrop)
		})
	}
}

func TestTinyImagesArePadded(t *testing.T) {
	dot := image.NewRGBA(image.Rect(0, 0, 1, 1))
	fill(dot, dot.Rect, red)
	for _, encode := range []func(image.Image) []byte{asPNG, asJPEG} {
		checkCard(t, prepareOne(t, encode(dot)), image.Pt(32, 32), [4]color.Color{red, red, red, red})
		checkCard(t, prepareOne(t, encode(card(image.Pt(200, 3)))), image.Pt(200, 32), [4]color.Color{white, white, white, white})
	}
	img := decoded(t, prepareOne(t, asPNG(card(image.Pt(2, 2)))))
	for i, want := range cardQuarters {
		checkColor(t, img, i%2, i/2, want)
	}
}

func TestTilesShowEveryRowUnchanged(t *testing.T) {
	page := image.NewRGBA(image.Rect(0, 0, 40, 9001))
	for y := range page.Rect.Max.Y {
		fill(page, image.Rect(0, y, 40, y+1), color.RGBA{byte(y >> 8), byte(y), 0, 255})
	}
	rowAt := func(img image.Image, y int) int {
		c := color.RGBAModel.Convert(img.At(20, y)).(color.RGBA)
		return int(c.R)<<8 | int(c.G)
	}
	end := 128
	for i, part := range must(Prepare(asPNG(page))) {
		tile := decoded(t, part)
		for y := range part.Height {
			if got, want := rowAt(tile, y), end-128+y; got != want {
				t.Fatalf("tile %d shows row %d where row %d belongs", i, got, want)
			}
		}
		end += part.Height - 128
	}
	if end != page.Rect.Max.Y {
		t.Errorf("the tiles end at row %d of %d", end, page.Rect.Max.Y)
	}
}

func TestLongJPEGIsTiledAfterTurning(t *testing.T) {
	parts := must(Prepare(jpegWithEXIF(asJPEG(card(image.Pt(5001, 301))), exif(binary.BigEndian, 6, ""))))
	if len(parts) != 3 {
		t.Fatalf("got %d tiles, want 3", len(parts))
	}
	checkCard(t, parts[0], image.Pt(301, 1754), [4]color.Color{blue, red, blue, red})
	checkCard(t, parts[2], image.Pt(301, 1749), [4]color.Color{white, green, white, green})
}

func TestRequestStaysWithinTotals(t *testing.T) {
	// Noise is the worst case: it compresses in no format.
	long := asPNG(noise(image.Pt(400, 24000)))
	var count, size int
	for i, parts := range must(PrepareAll([][]byte{long, asPNG(noise(image.Pt(2000, 2000))), long, long})) {
		if want := []int{12, 1, 12, 12}[i]; len(parts) != want {
			t.Errorf("image %d has %d parts, want %d", i, len(parts), want)
		}
		for _, part := range parts {
			checkLimits(t, part)
			count, size = count+1, size+base64.StdEncoding.EncodedLen(len(part.Data))
		}
	}
	if count > 50 || size > 19_000_000 {
		t.Errorf("the request has %d parts in %d bytes", count, size)
	}
}

func TestPrepareAllNamesTheImageThatFailed(t *testing.T) {
	good := asJPEG(card(cardSize))
	for name, bad := range map[string][]byte{"when inspected": []byte("hello"), "when decoded": good[:len(good)-60]} {
		_, err := PrepareAll([][]byte{good, good, bad, good})
		if failed, ok := errors.AsType[*ImageError](err); !ok || failed.Index != 2 || err.Error() != "image 3: "+failed.Err.Error() {
			t.Errorf("%s: got %v, want an error about image 3", name, err)
		}
	}
	if _, err := PrepareAll(slices.Repeat([][]byte{good}, 49)); err == nil {
		t.Error("49 images were accepted")
	}
}

func TestRead(t *testing.T) {
	endless := rand.NewChaCha8([32]byte{})
	if data, err := Read(io.LimitReader(endless, MaxFileBytes)); err != nil || len(data) != MaxFileBytes {
		t.Errorf("at the limit: got %d bytes and error %v", len(data), err)
	}
	if _, err := Read(endless); !errors.Is(err, errFileTooLarge) {
		t.Errorf("an endless stream: got error %v", err)
	}

	file := must(os.Create(filepath.Join(t.TempDir(), "huge")))
	defer file.Close()
	must(0, file.Truncate(MaxFileBytes+1))
	if _, err := Read(file); !errors.Is(err, errFileTooLarge) || must(file.Seek(0, io.SeekCurrent)) != 0 {
		t.Errorf("a huge file must be refused unread: got error %v", err)
	}
}
