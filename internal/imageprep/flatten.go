package imageprep

import (
	"image"
	"image/draw"

	"github.com/dsh-vision/dsh-vision/internal/imageprep/plane"
)

// flatten places a decoded frame on a clear canvas, and that on a backdrop against which it shows.
func flatten(frame image.Image, canvas, at image.Point) picture {
	placed := frame.Bounds().Sub(frame.Bounds().Min).Add(at)
	opaque := placed.Size() == canvas && frame.(interface{ Opaque() bool }).Opaque()
	if pic, ok := asPlanes(frame); ok && opaque {
		return pic
	}

	// eachRow yields premultiplied RGBA rows, without holding a second copy of the image.
	eachRow := func(visit func(y int, row []byte)) {
		plane.InBands(canvas.Y, func(top, bottom int) {
			line := image.NewRGBA(image.Rect(0, 0, canvas.X, 1))
			for y := top; y < bottom; y++ {
				clear(line.Pix)
				draw.Draw(line, placed.Sub(image.Pt(0, y)), frame, frame.Bounds().Min, draw.Src)
				visit(y, line.Pix)
			}
		})
	}
	var backdrop uint32
	if !opaque {
		var outline outlineTones
		eachRow(outline.addRow)
		backdrop = outline.backdrop()
	}
	r, g, b := plane.New(canvas), plane.New(canvas), plane.New(canvas)
	eachRow(func(y int, row []byte) {
		r, g, b := r.Row(y), g.Row(y), b.Row(y)
		for x := range r {
			px := row[4*x:][:4]
			through := byte(backdrop * uint32(255-px[3]) / 255)
			r[x], g[x], b[x] = px[0]+through, px[1]+through, px[2]+through
		}
	})
	return picture{modelRGB, []plane.Plane{r, g, b}}
}

// asPlanes shares the samples of an image that is stored as planes already.
func asPlanes(img image.Image) (picture, bool) {
	size := img.Bounds().Size()
	switch img := img.(type) {
	case *image.Gray:
		return picture{modelGray, []plane.Plane{{Pix: img.Pix, Stride: img.Stride, Size: size}}}, true
	case *image.YCbCr:
		return picture{modelYCbCr, []plane.Plane{
			{Pix: img.Y, Stride: img.YStride, Size: size},
			{Pix: img.Cb, Stride: img.CStride, Size: half(size)},
			{Pix: img.Cr, Stride: img.CStride, Size: half(size)},
		}}, img.SubsampleRatio == image.YCbCrSubsampleRatio420
	}
	return picture{}, false
}
