package plane

import (
	"image"
	"math/rand/v2"
	"testing"

	"golang.org/x/image/draw"
)

func TestResizeAgreesWithXImage(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		size := func() image.Point { return image.Pt(1+random.IntN(200), 1+random.IntN(200)) }
		// Cropped, so that the stride is not the width. Mid-range, since the two clip overshoot at different steps.
		whole := New(size().Add(image.Pt(3, 3)))
		for i := range whole.Pix {
			whole.Pix[i] = byte(64 + random.IntN(128))
		}
		src := whole.Crop(image.Rectangle{image.Pt(3, 3), whole.Size})
		got := src.Resize(size())

		want := image.NewRGBA(image.Rectangle{Max: got.Size})
		gray := &image.Gray{Pix: src.Pix, Stride: src.Stride, Rect: image.Rectangle{Max: src.Size}}
		draw.CatmullRom.Scale(want, want.Rect, gray, gray.Rect, draw.Src, nil)
		for y := range got.Size.Y {
			for x, v := range got.Row(y) {
				if w := want.RGBAAt(x, y).R; max(v, w)-min(v, w) > 3 {
					t.Fatalf("%v to %v at (%d, %d): got %d, want %d", src.Size, got.Size, x, y, v, w)
				}
			}
		}
	}
}

func TestResizeClipsOvershoot(t *testing.T) {
	const side = 60
	src := New(image.Pt(side, side))
	for i := range src.Pix {
		if (i%side < side/2) != (i/side < side/2) {
			src.Pix[i] = 255
		}
	}
	for _, to := range []int{14, 40, 58, 200} {
		got := src.Resize(image.Pt(to, to))
		for i, v := range got.Pix {
			if light := (i%to < to/2) != (i/to < to/2); light != (v > 127) {
				t.Fatalf("to %d: sample (%d, %d) is %d", to, i%to, i/to, v)
			}
		}
		if got.Pix[0] != 0 || got.Pix[to-1] != 255 {
			t.Errorf("to %d: black and white became %d and %d", to, got.Pix[0], got.Pix[to-1])
		}
	}
}

func TestOrient(t *testing.T) {
	src := Plane{Pix: []byte("abc.def."), Stride: 4, Size: image.Pt(3, 2)}
	for value, want := range []string{1: "abcdef", "cbafed", "fedcba", "defabc", "adbecf", "daebfc", "fcebda", "cfbead"}[1:] {
		if got := src.Orient(FromEXIF(uint32(value + 1))).Packed(); string(got.Pix) != want {
			t.Errorf("orientation %d: got %s, want %s", value+1, got.Pix, want)
		}
	}
}
