package jpegfile

import (
	"bytes"
	"image"
	"image/draw"
	"image/jpeg"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/dsh-vision/dsh-vision/internal/imageprep/plane"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// fixtures returns the files that ../testdata/make.py wrote.
func fixtures(tb testing.TB) map[string][]byte {
	files := map[string][]byte{}
	for _, entry := range must(os.ReadDir("testdata")) {
		if !entry.IsDir() {
			files[entry.Name()] = must(os.ReadFile(filepath.Join("testdata", entry.Name())))
		}
	}
	if len(files) == 0 {
		tb.Fatal("no fixtures")
	}
	return files
}

// reference decodes with image/jpeg, whose planes run on to the end of the last block.
func reference(data []byte) []plane.Plane {
	img := must(jpeg.Decode(bytes.NewReader(data)))
	if gray, ok := img.(*image.Gray); ok {
		return []plane.Plane{{Pix: gray.Pix[:cap(gray.Pix)], Stride: gray.Stride}}
	}
	c := img.(*image.YCbCr)
	return []plane.Plane{{Pix: c.Y, Stride: c.YStride}, {Pix: c.Cb, Stride: c.CStride}, {Pix: c.Cr, Stride: c.CStride}}
}

// shrunkSample is the textbook form of a reduced block: a DCT of its 8x8 samples,
// and an inverse DCT of the side×side lowest frequencies.
func shrunkSample(p plane.Plane, side, x, y int) float64 {
	weight := func(from, to int) float64 {
		sum := 1.0 / 8
		for u := 1.0; u < float64(side); u++ {
			sum += math.Cos(float64(2*from+1)*u*math.Pi/16) * math.Cos(float64(2*to+1)*u*math.Pi/float64(2*side)) / 4
		}
		return sum
	}
	var sum float64
	for j := range 8 {
		down := weight(j, y%side)
		for i := range 8 {
			sum += float64(p.Pix[(y/side*8+j)*p.Stride+x/side*8+i]) * weight(i, x%side) * down
		}
	}
	return min(max(sum, 0), 255)
}

func TestDecodeAgreesWithImageJPEGAtEverySize(t *testing.T) {
	for name, data := range fixtures(t) {
		t.Run(name, func(t *testing.T) {
			file, want := must(Parse(data)), reference(data)
			full := must(file.Decode(func(int) image.Point { return file.Size }))
			if len(full) != len(want) || full[0].Size != image.Pt(101, 67) {
				t.Fatalf("got %d planes, the first of %v", len(full), full[0].Size)
			}
			for _, side := range []int{8, 4, 2, 1} {
				size := func(i int) image.Point { return reduced(full[i].Size, side) }
				for i, got := range must(file.Decode(size)) {
					if got.Size != size(i) {
						t.Fatalf("%d/8, plane %d: size %v, want %v", side, i, got.Size, size(i))
					}
					for y := range got.Size.Y {
						for x, v := range got.Row(y) {
							if w := shrunkSample(want[i], side, x, y); math.Abs(float64(v)-w) > 1.5 {
								t.Fatalf("%d/8, plane %d at (%d, %d): got %d, want %.1f", side, i, x, y, v, w)
							}
						}
					}
				}
			}
		})
	}
}

func TestEncodeGivesThePixelsOfImageJPEG(t *testing.T) {
	for _, size := range []image.Point{{1, 1}, {33, stripRows}, {50, 10*stripRows + 1}} {
		bounds := image.Rectangle{Max: size}
		rgba, gray := image.NewRGBA(bounds), image.NewGray(bounds)
		must(rand.NewChaCha8([32]byte{}).Read(rgba.Pix))
		draw.Draw(gray, bounds, rgba, image.Point{}, draw.Src)
		for img, strip := range map[image.Image]func(image.Rectangle) image.Image{rgba: rgba.SubImage, gray: gray.SubImage} {
			var whole bytes.Buffer
			must(0, jpeg.Encode(&whole, img, &jpeg.Options{Quality: 85}))
			if !reflect.DeepEqual(reference(must(Encode(size, 85, strip))), reference(whole.Bytes())) {
				t.Errorf("%T of %v: the strips decode to other pixels", img, size)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, data := range fixtures(f) {
		f.Add(data, byte(0))
		f.Add(data, byte(1))
	}
	f.Fuzz(func(t *testing.T, data []byte, halvings byte) {
		file, err := Parse(data)
		if pixels := file.Size.X * file.Size.Y; err != nil || pixels > 1<<16 {
			return
		}
		size := func(int) image.Point { return file.Size.Div(1 << (halvings % 4)) }
		want, wantErr := file.Decode(size)
		if stripped, ok := file.Strip(); ok {
			got, gotErr := must(Parse(stripped)).Decode(size)
			if (gotErr == nil) != (wantErr == nil) || !reflect.DeepEqual(got, want) {
				t.Errorf("stripping changed the pixels: errors %v and %v", wantErr, gotErr)
			}
		}
	})
}
