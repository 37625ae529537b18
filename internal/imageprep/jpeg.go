package imageprep

import (
	"image"
	"image/color"

	"github.com/dsh-vision/dsh-vision/internal/imageprep/jpegfile"
)

func (s *source) readJPEG(data []byte) error {
	file, err := jpegfile.Parse(data)
	s.size, s.maxPixels = file.Size, maxJPEGPixels
	if err != nil {
		return err
	}
	if !file.ColorSpace().Common() {
		s.maxPixels = maxCostlyPixels
	}
	s.orientation, s.lossy = exifOrientation(file.EXIF), true
	s.strip = file.Strip
	s.decode = func(target image.Point) (picture, error) { return decodeJPEG(file, target) }
	return nil
}

func decodeJPEG(file *jpegfile.File, target image.Point) (picture, error) {
	space, model := file.ColorSpace(), modelRGB
	switch space {
	case jpegfile.Gray:
		model = modelGray
	case jpegfile.YCbCr:
		model = modelYCbCr
	default:
	}
	planes, err := file.Decode(func(i int) image.Point { return model.inPlane(i, target) })
	if err != nil {
		return picture{}, err
	}
	pic := picture{model, planes}.resize(target)
	if len(planes) == 4 {
		inksToRGB(pic, space == jpegfile.YCCK)
		pic.planes = pic.planes[:3]
	}
	return pic, nil
}

// inksToRGB overwrites the first three planes of a CMYK or YCCK picture with red, green and blue.
func inksToRGB(pic picture, fromYCbCr bool) {
	for row := range pic.size().Y {
		first, second, third := pic.planes[0].Row(row), pic.planes[1].Row(row), pic.planes[2].Row(row)
		for x, k := range pic.planes[3].Row(row) {
			c, m, y := ^first[x], ^second[x], ^third[x]
			if fromYCbCr {
				c, m, y = color.YCbCrToRGB(first[x], second[x], third[x])
			}
			first[x], second[x], third[x] = color.CMYKToRGB(c, m, y, ^k)
		}
	}
}
