package imageprep

import (
	"encoding/binary"
	"image"
	"math/rand/v2"
	"testing"
)

// photo is a gradient with grain, as large in JPEG as a phone's picture.
func photo(size image.Point) image.Image {
	img := noise(size)
	for i := 0; i < len(img.Pix); i += 4 {
		x, y, grain := i/4%size.X, i/4/size.X, img.Pix[i]/14
		copy(img.Pix[i:], []byte{byte(200*x/size.X) + grain, byte(200*y/size.Y) + grain, 100 + grain})
	}
	return img
}

// screenshot is lines of small marks on white.
func screenshot(size image.Point) image.Image {
	img, random := image.NewRGBA(image.Rectangle{Max: size}), rand.New(rand.NewPCG(1, 2))
	fill(img, img.Rect, white)
	for y := 0; y < size.Y; y += 24 {
		for x := range random.IntN(size.X / 3) {
			fill(img, image.Rect(3*x, y+random.IntN(8), 3*x+random.IntN(3), y+12), black)
		}
	}
	return img
}

func BenchmarkPrepare(b *testing.B) {
	phone := asJPEG(photo(image.Pt(4032, 3024)))
	for _, c := range []struct {
		name string
		data []byte
	}{
		{"photo-12MP", phone},
		{"photo-12MP-turned", jpegWithEXIF(phone, exif(binary.BigEndian, 6, ""))},
		{"photo-8MP-full-decode", asJPEG(photo(image.Pt(3264, 2448)))},
		{"screenshot-fits", asPNG(screenshot(image.Pt(1600, 900)))},
		{"screenshot-4K", asPNG(screenshot(image.Pt(3840, 2160)))},
		{"screenshot-long", asPNG(screenshot(image.Pt(1280, 15000)))},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(c.data)))
			b.ReportAllocs()
			for b.Loop() {
				must(Prepare(c.data))
			}
		})
	}
}
