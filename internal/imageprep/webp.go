package imageprep

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"io"

	"golang.org/x/image/riff"
	"golang.org/x/image/webp"
)

const (
	webpHeaderSize      = 10 // of a VP8X chunk
	webpFrameHeaderSize = 16 // of an ANMF chunk
	webpAlphaFlag       = 0x10
)

// webpFile is what matters of a WebP file: its only or first frame, and how to show it.
type webpFile struct {
	canvas, offset         image.Point
	alpha, lossy, lossless []byte
	exif                   []byte
}

func (s *source) readWebP(data []byte) error {
	var file webpFile
	_, chunks, err := riff.NewReader(bytes.NewReader(data))
	if err != nil {
		return err
	}
	if int64(binary.LittleEndian.Uint32(data[4:]))+8 > int64(len(data)) {
		return io.ErrUnexpectedEOF
	}
	if err := file.readChunks(chunks, true); err != nil {
		return err
	}
	// The decoder allocates by the size in the frame's own data, whatever the headers say.
	config, err := webp.DecodeConfig(file.still(nil))
	if err != nil {
		return err
	}
	frame := image.Rect(0, 0, config.Width, config.Height).Add(file.offset)
	if frame.Empty() {
		return errNoPixels
	}
	s.size, s.maxPixels = frame.Union(image.Rectangle{Max: file.canvas}).Max, maxPixels
	s.orientation, s.lossy = exifOrientation(file.exif), file.lossless == nil
	s.decode = func(image.Point) (picture, error) {
		img, err := webp.Decode(file.still(&config))
		if err != nil {
			return picture{}, err
		}
		switch img := img.(type) {
		case *image.YCbCr:
			expandRange(img)
		case *image.NYCbCrA:
			expandRange(&img.YCbCr)
		}
		return flatten(img, s.size, file.offset), nil
	}
	return nil
}

func (f *webpFile) readChunks(chunks *riff.Reader, topLevel bool) error {
	for {
		id, _, chunk, err := chunks.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		var header [webpFrameHeaderSize]byte
		switch name := string(id[:]); {
		case name == "EXIF":
			f.exif, err = io.ReadAll(chunk)
		case f.lossy != nil || f.lossless != nil: // a later frame
		case name == "VP8X":
			_, err = io.ReadFull(chunk, header[:webpHeaderSize])
			f.canvas = uint24Pair(header[4:]).Add(image.Pt(1, 1))
		case name == "ALPH":
			f.alpha, err = io.ReadAll(chunk)
		case name == "VP8 ":
			f.lossy, err = io.ReadAll(chunk)
		case name == "VP8L":
			f.lossless, err = io.ReadAll(chunk)
		case name == "ANMF" && topLevel:
			err = f.readFrame(chunk)
		}
		if err != nil {
			return err
		}
	}
}

func (f *webpFile) readFrame(chunk io.Reader) error {
	frame, err := io.ReadAll(chunk)
	if err != nil || len(frame) < webpFrameHeaderSize {
		return io.ErrUnexpectedEOF
	}
	f.offset = uint24Pair(frame).Mul(2)
	list := frame[webpFrameHeaderSize-4:] // the header's last bytes stand in for a list type
	_, chunks, err := riff.NewListReader(uint32(len(list)), bytes.NewReader(list))
	if err != nil {
		return err
	}
	return f.readChunks(chunks, false)
}

// still wraps the frame as a file of its own, since the decoder knows no animation.
// The frame's alpha is included once its size is known.
func (f *webpFile) still(config *image.Config) io.Reader {
	body := []byte("WEBP")
	if f.lossless != nil {
		body = appendRIFFChunk(body, "VP8L", f.lossless)
	} else {
		if f.alpha != nil && config != nil {
			w, h := config.Width-1, config.Height-1
			body = appendRIFFChunk(body, "VP8X", []byte{webpAlphaFlag, 0, 0, 0, byte(w), byte(w >> 8), 0, byte(h), byte(h >> 8), 0})
			body = appendRIFFChunk(body, "ALPH", f.alpha)
		}
		body = appendRIFFChunk(body, "VP8 ", f.lossy)
	}
	return bytes.NewReader(appendRIFFChunk(nil, "RIFF", body))
}

func appendRIFFChunk(dst []byte, name string, body []byte) []byte {
	dst = binary.LittleEndian.AppendUint32(append(dst, name...), uint32(len(body)))
	return append(append(dst, body...), make([]byte, len(body)%2)...)
}

func uint24Pair(b []byte) image.Point {
	return image.Pt(int(b[0])|int(b[1])<<8|int(b[2])<<16, int(b[3])|int(b[4])<<8|int(b[5])<<16)
}

// expandRange converts WebP's video levels to the full range that image.YCbCr
// stands for. The decoder leaves them, which turns black and white to greys.
func expandRange(img *image.YCbCr) {
	var luma, chroma [256]byte
	for v := range 256 {
		luma[v] = byte(min(max(float64(v-16)*255/219+0.5, 0), 255))
		chroma[v] = byte(min(max(float64(v-128)*255/224+128.5, 0), 255))
	}
	for i, v := range img.Y {
		img.Y[i] = luma[v]
	}
	for i := range img.Cb {
		img.Cb[i], img.Cr[i] = chroma[img.Cb[i]], chroma[img.Cr[i]]
	}
}
