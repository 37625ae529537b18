package main

import (
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"
	"strconv"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// screenshot is text in many colours.
func (s *stage) screenshot(width, height int) image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(picture, picture.Rect, image.White, image.Point{}, draw.Src)
	pen := font.Drawer{Dst: picture, Face: basicfont.Face7x13}
	for y := 16; y < height; y += 16 {
		for pen.Dot = fixed.P(8, y); pen.Dot.X.Round() < width; {
			pen.Src = image.NewUniform(color.RGBA{uint8(s.IntN(160)), uint8(s.IntN(160)), uint8(s.IntN(160)), 255})
			pen.DrawString(strconv.FormatUint(s.Uint64()>>s.IntN(60), 36) + " ")
		}
	}
	return picture
}

// photograph is soft shapes and sensor noise, which make a file as large as a phone's.
func (s *stage) photograph(width, height int) image.Image {
	picture := image.NewYCbCr(image.Rect(0, 0, width, height), image.YCbCrSubsampleRatio420)
	scale := 40 + 80*s.Float64()
	for y := range height {
		for x := range width {
			wave := math.Sin(float64(x)/scale) * math.Cos(float64(y)/scale)
			picture.Y[picture.YOffset(x, y)] = uint8(128 + 90*wave + float64(s.IntN(17)-8))
			picture.Cb[picture.COffset(x, y)] = uint8(128 + 40*wave)
			picture.Cr[picture.COffset(x, y)] = uint8(100 + 56*x/width)
		}
	}
	return picture
}

func asPNG(picture image.Image) string {
	// image/png would give a YCbCr picture 16 bits a channel.
	rgb := image.NewRGBA(picture.Bounds())
	draw.Draw(rgb, rgb.Rect, picture, image.Point{}, draw.Src)
	var file strings.Builder
	_ = png.Encode(&file, rgb) // a Builder never fails
	return file.String()
}

func asJPEG(picture image.Image) string {
	var file strings.Builder
	_ = jpeg.Encode(&file, picture, &jpeg.Options{Quality: 92}) // a Builder never fails
	return file.String()
}
