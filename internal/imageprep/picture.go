package imageprep

import (
	"image"
	"slices"

	"github.com/dsh-vision/dsh-vision/internal/imageprep/plane"
)

type colorModel int

const (
	modelGray colorModel = iota
	modelRGB
	modelYCbCr // Cb and Cr are at half size, as JPEG stores them
)

// picture is an opaque image with a plane for each channel. A photo stays in
// YCbCr from decoder to encoder, which halves the samples and converts no colour.
type picture struct {
	model  colorModel
	planes []plane.Plane
}

func (p picture) size() image.Point { return p.planes[0].Size }

func (m colorModel) isChroma(i int) bool { return m == modelYCbCr && i > 0 }

// inPlane converts a size or position in the picture to one in plane i.
func (m colorModel) inPlane(i int, pt image.Point) image.Point {
	if m.isChroma(i) {
		return half(pt)
	}
	return pt
}

func half(pt image.Point) image.Point { return pt.Add(image.Pt(1, 1)).Div(2) }

func (p picture) mapPlanes(change func(i int, src plane.Plane) plane.Plane) picture {
	planes := make([]plane.Plane, len(p.planes))
	for i, src := range p.planes {
		planes[i] = change(i, src)
	}
	return picture{p.model, planes}
}

func (p picture) resize(size image.Point) picture {
	return p.mapPlanes(func(i int, src plane.Plane) plane.Plane { return src.Resize(p.model.inPlane(i, size)) })
}

func (p picture) orient(o plane.Orientation) picture {
	return p.mapPlanes(func(_ int, src plane.Plane) plane.Plane { return src.Orient(o) })
}

func (p picture) crop(r image.Rectangle) picture {
	return p.mapPlanes(func(i int, src plane.Plane) plane.Plane {
		return src.Crop(image.Rectangle{p.model.inPlane(i, r.Min), p.model.inPlane(i, r.Max)})
	})
}

// pad extends a side that is under minSide, to the right or below. The margin
// continues a plain background, so that it adds no shape, and is otherwise white.
func (p picture) pad() picture {
	size := image.Pt(max(p.size().X, minSide), max(p.size().Y, minSide))
	if size == p.size() {
		return p
	}
	plain := !slices.ContainsFunc(p.planes, cornersDiffer)
	return p.mapPlanes(func(i int, src plane.Plane) plane.Plane {
		fill := byte(255)
		if plain {
			fill = src.Pix[0]
		} else if p.model.isChroma(i) {
			fill = 128
		}
		return src.Pad(p.model.inPlane(i, size), fill)
	})
}

func cornersDiffer(p plane.Plane) bool {
	const noise = 16
	top, bottom, right := p.Row(0), p.Row(p.Size.Y-1), p.Size.X-1
	corners := []byte{top[0], top[right], bottom[0], bottom[right]}
	return slices.Max(corners)-slices.Min(corners) > noise
}

// image returns the picture in the form that image/jpeg encodes fastest.
func (p picture) image() image.Image {
	bounds, first := image.Rectangle{Max: p.size()}, p.planes[0]
	switch p.model {
	case modelGray:
		return &image.Gray{Pix: first.Pix, Stride: first.Stride, Rect: bounds}
	case modelYCbCr:
		cb, cr := p.planes[1].Packed(), p.planes[2].Packed() // they must have one stride
		return &image.YCbCr{
			Y: first.Pix, Cb: cb.Pix, Cr: cr.Pix,
			YStride: first.Stride, CStride: cb.Stride,
			SubsampleRatio: image.YCbCrSubsampleRatio420, Rect: bounds,
		}
	default:
		img := image.NewRGBA(bounds)
		for y := range bounds.Max.Y {
			row, g, b := img.Pix[y*img.Stride:], p.planes[1].Row(y), p.planes[2].Row(y)
			for x, r := range first.Row(y) {
				*(*[4]byte)(row[4*x:]) = [4]byte{r, g[x], b[x], 255}
			}
		}
		return img
	}
}
