package jpegfile

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/jpeg"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// stripRows is a whole number of MCUs. It is fixed, so that every machine writes the same bytes.
const stripRows = 128

// Encode writes a JPEG file of the given size, at most 32,000 pixels wide, whose rows come from strip.
//
// image/jpeg encodes the strips side by side, each as a file. These have the same
// tables, so their coded data joins into one file with restart markers between.
func Encode(size image.Point, quality int, strip func(image.Rectangle) image.Image) ([]byte, error) {
	files := make([]*File, (size.Y+stripRows-1)/stripRows)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range files {
		group.Go(func() (err error) {
			rows := image.Rect(0, i*stripRows, size.X, min(size.Y, (i+1)*stripRows))
			files[i], err = encodeStrip(strip(rows), quality)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}

	first := files[0]
	mcus := ceilDiv(image.Pt(size.X, stripRows), first.components[0].blocks.Mul(blockSide))
	var segments [][]byte
	for _, segment := range first.segments {
		switch segment[1] {
		case sofBaseline:
			const heightAt = 5
			binary.BigEndian.PutUint16(segment[heightAt:], uint16(size.Y))
		case sos:
			segments = append(segments, binary.BigEndian.AppendUint16([]byte{0xff, dri, 0, 4}, uint16(mcus.X*mcus.Y)))
		}
		segments = append(segments, segment)
	}
	for i, file := range files[1:] {
		segments = append(segments, []byte{0xff, rst0 + byte(i%(rst7-rst0+1))}, file.scans[0].data)
	}
	return assemble(segments), nil
}

func encodeStrip(img image.Image, quality int) (*File, error) {
	var out bytes.Buffer
	if err := jpeg.Encode(&out, img, &jpeg.Options{Quality: quality}); err != nil {
		return nil, err
	}
	return Parse(out.Bytes())
}
