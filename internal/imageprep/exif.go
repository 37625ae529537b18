package imageprep

import (
	"bytes"
	"encoding/binary"

	"github.com/dsh-vision/dsh-vision/internal/imageprep/plane"
)

// exifOrientation reads the one tag that changes how an image looks.
// Like an image viewer, it takes damaged EXIF data to mean upright.
func exifOrientation(exif []byte) plane.Orientation {
	const (
		headerSize     = 8
		entrySize      = 12
		orientationTag = 0x0112
		typeLong       = 4
	)
	tiff := bytes.TrimPrefix(exif, []byte("Exif\x00\x00"))
	if len(tiff) < headerSize || !hasAt(tiff, 0, "II", "MM") {
		return 0
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := order.Uint32(tiff[4:])
	if int64(directory)+2 > int64(len(tiff)) {
		return 0
	}
	entries := tiff[directory+2:]
	for n := order.Uint16(tiff[directory:]); n > 0 && len(entries) >= entrySize; n, entries = n-1, entries[entrySize:] {
		if order.Uint16(entries) != orientationTag {
			continue
		}
		if order.Uint16(entries[2:]) == typeLong {
			return plane.FromEXIF(order.Uint32(entries[8:]))
		}
		return plane.FromEXIF(uint32(order.Uint16(entries[8:])))
	}
	return 0
}
