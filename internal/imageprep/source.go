package imageprep

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"
	"net/http"
	"strings"

	"github.com/dsh-vision/dsh-vision/internal/imageprep/plane"
)

// Limits on pixels, which keep decoding to about a gigabyte.
const (
	maxJPEGPixels   = 256_000_000 // decoded straight to a smaller size
	maxPixels       = 128_000_000
	maxCostlyPixels = 64_000_000 // 16-bit or interlaced PNG, and CMYK or RGB JPEG
	maxSourceSide   = 200_000
)

var errNoPixels = errors.New("it has no pixels")

// source is an image file whose structure has been read, but not its pixels.
type source struct {
	format      format
	size        image.Point // as stored, before orientation
	orientation plane.Orientation
	lossy       bool // nothing is gained by sending it as PNG
	maxPixels   int64

	// strip returns a file of the pixel data alone, and whether every provider
	// shows that rightly. It is nil for formats that some provider refuses.
	strip func() ([]byte, bool)
	// decode may skip the detail that a picture of the target size cannot show.
	decode func(target image.Point) (picture, error)
}

type format string

const (
	formatPNG  format = "PNG"
	formatJPEG format = "JPEG"
	formatWebP format = "WebP"
	formatGIF  format = "GIF"
)

func (f format) mediaType() string { return "image/" + strings.ToLower(string(f)) }

// inspect tells the format by content, and refuses what is past the limits.
func inspect(data []byte) (*source, error) {
	if len(data) > MaxFileBytes {
		return nil, errFileTooLarge
	}
	var (
		src  = new(source)
		read func([]byte) error
	)
	switch {
	case hasAt(data, 0, pngSignature[:4]):
		src.format, read = formatPNG, src.readPNG
	case hasAt(data, 0, "\xff\xd8\xff"):
		src.format, read = formatJPEG, src.readJPEG
	case hasAt(data, 0, "RIFF") && hasAt(data, 8, "WEBP"):
		src.format, read = formatWebP, src.readWebP
	case hasAt(data, 0, "GIF87a", "GIF89a"):
		src.format, read = formatGIF, src.readGIF
	default:
		return nil, unsupported(data)
	}
	err := read(data)
	// The size comes first: it is the better reason to give for a huge file that is also cut short.
	if max(src.size.X, src.size.Y) > maxSourceSide {
		return nil, fmt.Errorf("the image is %d x %d pixels, over the limit of %d a side; crop it or scale it down",
			src.size.X, src.size.Y, maxSourceSide)
	}
	if area(src.size) > src.maxPixels {
		return nil, fmt.Errorf("the image is %d x %d pixels, over the limit of %d megapixels for this kind of %s; crop it or scale it down",
			src.size.X, src.size.Y, src.maxPixels/1e6, src.format)
	}
	if err == nil && area(src.size) == 0 {
		err = errNoPixels
	}
	if err != nil {
		return nil, unreadable(src.format, err)
	}
	return src, nil
}

func unreadable(f format, err error) error {
	// image/gif quotes the cause or rewords it, where it could wrap it.
	if text := err.Error(); strings.HasSuffix(text, io.EOF.Error()) || text == "gif: not enough image data" {
		return fmt.Errorf("the %s file is truncated; save or download it again", f)
	}
	return fmt.Errorf("cannot read the %s file: %w", f, err)
}

// unsupported names what a file is, when it is none of the four formats.
func unsupported(data []byte) error {
	if len(data) == 0 {
		return errors.New("the file is empty")
	}
	const accepted = "PNG, JPEG, WebP or GIF"
	head := data[:min(len(data), 1024)]
	isText := strings.HasPrefix(http.DetectContentType(head), "text/")
	var kind string
	switch brands := head[:min(len(head), 48)]; {
	case hasAt(head, 4, "ftyp") && (bytes.Contains(brands, []byte("avif")) || bytes.Contains(brands, []byte("avis"))):
		kind = "an AVIF image"
	case hasAt(head, 4, "ftyphei", "ftyphev", "ftypmif1", "ftypmsf1"):
		kind = "a HEIC image"
	case hasAt(head, 0, "\xff\x0a") || hasAt(head, 4, "JXL "):
		kind = "a JPEG XL image"
	case hasAt(head, 0, "II*\x00", "MM\x00*", "II+\x00", "MM\x00+"):
		kind = "a TIFF or camera raw image"
	case hasAt(head, 0, "BM") && hasAt(head, 15, "\x00\x00\x00"):
		kind = "a BMP image"
	case hasAt(head, 0, "%PDF-"):
		kind = "a PDF document"
	case isText && isSVG(head):
		kind = "an SVG drawing"
	case isText:
		return errors.New("the file is text, not a " + accepted + " image")
	default:
		return errors.New("the file is not a " + accepted + " image")
	}
	return fmt.Errorf("the file is %s; convert it to %s", kind, accepted)
}

func isSVG(text []byte) bool {
	before, _, found := bytes.Cut(bytes.ToLower(text), []byte("<svg"))
	return found && !bytes.Contains(before, []byte("html"))
}

// hasAt reports whether data has one of the signatures at the offset.
func hasAt(data []byte, offset int, signatures ...string) bool {
	for _, s := range signatures {
		if end := offset + len(s); end <= len(data) && string(data[offset:end]) == s {
			return true
		}
	}
	return false
}
