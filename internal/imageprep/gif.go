package imageprep

import (
	"bytes"
	"image"
	"image/gif"
)

// readGIF takes the first frame of an animation, as the providers that accept GIF do.
func (s *source) readGIF(data []byte) error {
	config, err := gif.DecodeConfig(bytes.NewReader(data))
	s.size, s.maxPixels = image.Pt(config.Width, config.Height), maxPixels
	s.decode = func(image.Point) (picture, error) {
		frame, err := gif.Decode(bytes.NewReader(data))
		if err != nil {
			return picture{}, err
		}
		return flatten(frame, s.size, frame.Bounds().Min), nil
	}
	return err
}
