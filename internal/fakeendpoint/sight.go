package fakeendpoint

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// describe reads the digits in img or, without any, tells its size and the colour
// at its centre.
func describe(img image.Image) string {
	if digits := readDigits(img); digits != "" {
		return "The number is " + digits + "."
	}
	box := img.Bounds()
	r, g, b, _ := img.At(box.Dx()/2, box.Dy()/2).RGBA()
	names := []string{"black", "blue", "green", "cyan", "red", "magenta", "yellow", "white"}
	return fmt.Sprintf("A %s image of %dx%d.", names[r>>15<<2|g>>15<<1|b>>15], box.Dx(), box.Dy())
}

// readDigits matches each dark shape in a row against the ten digits. It returns
// "" unless all of them are digits.
func readDigits(img image.Image) string {
	var digits []byte
	knownShapes := digitShapes()
	for _, mark := range shapes(img) {
		best, least := -1, gridSide*gridSide/6
		for digit, known := range knownShapes {
			if d := mark.distance(known); d < least {
				best, least = digit, d
			}
		}
		if best < 0 {
			return ""
		}
		digits = append(digits, byte('0'+best))
	}
	return string(digits)
}

const gridSide = 16

// shape is a mark stretched over a grid, so that its size and place do not matter.
type shape [gridSide * gridSide]bool

func (s shape) distance(other shape) int {
	n := 0
	for i := range s {
		if s[i] != other[i] {
			n++
		}
	}
	return n
}

// shapes returns the marks in img that blank columns set apart, from the left.
func shapes(img image.Image) []shape {
	inked := func(x, y int) bool { return color.GrayModel.Convert(img.At(x, y)).(color.Gray).Y < 128 }
	var found []shape
	var mark image.Rectangle
	for x := range img.Bounds().Dx() {
		var column image.Rectangle
		for y := range img.Bounds().Dy() {
			if inked(x, y) {
				column = column.Union(image.Rect(x, y, x+1, y+1))
			}
		}
		if mark = mark.Union(column); !column.Empty() || mark.Empty() {
			continue
		}
		var s shape
		for i := range s {
			s[i] = inked(mark.Min.X+(2*(i%gridSide)+1)*mark.Dx()/(2*gridSide), mark.Min.Y+(2*(i/gridSide)+1)*mark.Dy()/(2*gridSide))
		}
		found, mark = append(found, s), image.Rectangle{}
	}
	return found
}

func digitShapes() []shape {
	typeface, err := opentype.Parse(gobold.TTF)
	if err != nil {
		panic(err)
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: 80, DPI: 72})
	if err != nil {
		panic(err)
	}
	sheet := image.NewGray(image.Rect(0, 0, 700, 80))
	draw.Draw(sheet, sheet.Bounds(), image.White, image.Point{}, draw.Src)
	(&font.Drawer{Dst: sheet, Src: image.Black, Face: face, Dot: fixed.P(4, 70)}).DrawString("0 1 2 3 4 5 6 7 8 9")
	return shapes(sheet)
}
