package plane

import "image"

// Orientation is the steps that set a stored image upright. The zero value has none.
type Orientation uint8

// Mirroring comes before transposing.
const (
	mirrorX Orientation = 1 << iota
	mirrorY
	transpose
)

// FromEXIF converts the value of an EXIF orientation tag. An unknown one means upright.
func FromEXIF(value uint32) Orientation {
	steps := [...]Orientation{
		2: mirrorX,
		3: mirrorX | mirrorY,
		4: mirrorY,
		5: transpose,
		6: transpose | mirrorY,
		7: transpose | mirrorX | mirrorY,
		8: transpose | mirrorX,
	}
	if value >= uint32(len(steps)) {
		return 0
	}
	return steps[value]
}

// Upright reports whether the image is shown as it is stored.
func (o Orientation) Upright() bool { return o == 0 }

// Size converts a stored size to the upright one, or back.
func (o Orientation) Size(size image.Point) image.Point {
	if o&transpose != 0 {
		return image.Pt(size.Y, size.X)
	}
	return size
}

// Orient returns the plane set upright.
func (p Plane) Orient(o Orientation) Plane {
	if o.Upright() {
		return p
	}
	// Where the first upright sample is stored, and how far it is to the next one across and down.
	origin, across, down := 0, 1, p.Stride
	if o&mirrorX != 0 {
		origin, across = origin+p.Size.X-1, -across
	}
	if o&mirrorY != 0 {
		origin, down = origin+(p.Size.Y-1)*p.Stride, -down
	}
	if o&transpose != 0 {
		across, down = down, across
	}
	dst := New(o.Size(p.Size))
	InBands(dst.Size.Y, func(top, bottom int) {
		const columns = 128 // so many stored rows stay in the cache while transposing
		for left := 0; left < dst.Size.X; left += columns {
			for y := top; y < bottom; y++ {
				at := origin + y*down + left*across
				out := dst.Row(y)[left:min(left+columns, dst.Size.X)]
				for x := range out {
					out[x] = p.Pix[at]
					at += across
				}
			}
		}
	})
	return dst
}
