package imageprep

import (
	"bytes"
	"image"
	"image/jpeg"

	"github.com/dsh-vision/dsh-vision/internal/imageprep/jpegfile"
)

func (s *source) readJPEG(data []byte) error {
	file, err := jpegfile.Parse(data)
	s.size, s.maxPixels = file.Size, maxJPEGPixels
	s.orientation, s.lossy = exifOrientation(file.EXIF), true
	s.strip = file.Strip
	s.decode = func(image.Point) (picture, error) {
		img, err := jpeg.Decode(bytes.NewReader(data))
		if err != nil {
			return picture{}, err
		}
		return flatten(img, s.size, image.Point{}), nil
	}
	return err
}
