package imageprep

import (
	"fmt"
	"image"
)

const (
	maxTiles = 24
	// tileArea is a full HD screen, whose text survives the providers' own scaling.
	tileArea = 1920 * 1080
	// tileOverlap holds a few lines of text, so that each line is whole in some tile.
	tileOverlap = 128
)

// layout is the size to scale an upright image to, and the parts to cut from that.
type layout struct {
	size  image.Point
	tiles []image.Rectangle
}

func planLayout(size image.Point, lossy bool, tileLimit int) (layout, error) {
	if !isLong(size, lossy) {
		size = wholeSize(size, lossy)
		return layout{size, []image.Rectangle{{Max: size}}}, nil
	}

	// When tiles run out they first grow taller, and only then does the picture shrink.
	natural := scaled(size, maxSide, size.X)
	fitted := scaled(natural, tileLimit*(maxSide-tileOverlap)+tileOverlap, natural.Y)
	if 2*fitted.Y < natural.Y {
		return layout{}, fmt.Errorf("the image is %d x %d pixels, too long to stay legible in %d tiles; crop it, or send fewer images at once",
			size.X, size.Y, tileLimit)
	}
	tallest := min(maxSide, tileArea/fitted.X)
	count := min(tileLimit, ceilDiv(fitted.Y-tileOverlap, tallest-tileOverlap))
	// An even step keeps each tile in line with the half-size colour planes.
	step := 2 * ceilDiv(fitted.Y-tileOverlap, 2*count)
	tiles := make([]image.Rectangle, count)
	for i := range tiles {
		tiles[i] = image.Rect(0, i*step, fitted.X, min(fitted.Y, (i+1)*step+tileOverlap))
	}
	return layout{fitted, tiles}, nil
}

// wholeSize fits an image into one part. A photo may come out a little under
// the limit, where the JPEG decoder gives that size with no scaling left to do.
func wholeSize(size image.Point, lossy bool) image.Point {
	const nearEnough = 1700
	longest := max(size.X, size.Y)
	for _, n := range [...]int{2, 4, 8} {
		if lossy && nearEnough*n <= longest && longest <= maxSide*n {
			return image.Pt(ceilDiv(size.X, n), ceilDiv(size.Y, n))
		}
	}
	return scaled(size, maxSide, longest)
}

// isLong tells a scrolled page from a portrait photo or one phone screen, which stay whole.
func isLong(size image.Point, lossy bool) bool {
	const (
		tallestPhoneRatio  = 2.4
		tallestScreenRatio = 1.8 // a 16:9 monitor on its side
		tallestPhonePixels = 3300
	)
	ratio := float64(size.Y) / float64(size.X)
	if !lossy && size.Y > tallestPhonePixels {
		return ratio > tallestScreenRatio
	}
	return size.Y > maxSide && ratio > tallestPhoneRatio
}

// scaled multiplies size by to/from, unless that would enlarge it.
func scaled(size image.Point, to, from int) image.Point {
	if to >= from {
		return size
	}
	side := func(n int) int { return max(1, int((int64(n)*int64(to)+int64(from)/2)/int64(from))) }
	return image.Pt(side(size.X), side(size.Y))
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
