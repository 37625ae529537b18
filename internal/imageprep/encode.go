package imageprep

import (
	"image"

	"github.com/dsh-vision/dsh-vision/internal/imageprep/jpegfile"
)

// encode returns the best form of the picture that takes at most limit bytes.
func encode(pic picture, lossy bool, limit int) (Part, error) {
	pic = pic.pad()
	size := pic.size()
	if !lossy {
		data, err := encodePNG(pic)
		if err != nil || len(data) <= limit {
			return Part{formatPNG.mediaType(), data, size.X, size.Y}, err
		}
	}
	for _, quality := range [...]int{85, 65, 45} {
		data, err := jpegfile.Encode(size, quality, func(r image.Rectangle) image.Image { return pic.crop(r).image() })
		if err != nil || len(data) <= limit {
			return Part{formatJPEG.mediaType(), data, size.X, size.Y}, err
		}
	}
	// This ends, because the smallest share of a request holds any picture of minSide.
	return encode(pic.resize(scaled(size, 3, 4)), true, limit)
}
