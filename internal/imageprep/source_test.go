package imageprep

import (
	"bytes"
	"encoding/binary"
	"image"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func checkRefusal(t *testing.T, data []byte, want string) {
	t.Helper()
	if _, err := Prepare(data); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%d bytes from %.24q: got error %v, want one with %q", len(data), data, err, want)
	}
}

func TestOtherFilesAreNamed(t *testing.T) {
	for data, want := range map[string]string{
		"": "empty",
		"\x00\x00\x00\x18ftypheic\x00\x00\x00\x00mif1heic":                   "HEIC",
		"\x00\x00\x00\x1cftypmif1\x00\x00\x00\x00mif1avif":                   "AVIF",
		"\x00\x00\x00\x0cJXL \r\n\x87\n":                                     "JPEG XL",
		"\xef\xbb\xbf<?xml version=\"1.0\"?>\r\n<svg>":                       "SVG",
		"<svg width='1'/>":                                                   "SVG",
		"%PDF-1.7\n":                                                         "PDF",
		"BM\x46\x00\x00\x00\x00\x00\x00\x00\x36\x00\x00\x00\x28\x00\x00\x00": "BMP",
		"II*\x00\x08\x00\x00\x00":                                            "TIFF",
		"BMW parts and their prices\n":                                       "not a PNG",
		"<!DOCTYPE html><title>Sign in</title><svg></svg>":                   "is text",
		"\xff\xfeh\x00i\x00":                                                 "is text",
		"PK\x03\x04\x00\x00":                                                 "is not a PNG, JPEG, WebP or GIF",
		"\x89PNG\n\x1a\n\x00\x00\x00":                                        "binary mode",
		string(fixture("arithmetic.jpg")):                                    "arithmetic",
	} {
		checkRefusal(t, []byte(data), want)
	}
}

func TestTruncatedFilesAreRefused(t *testing.T) {
	animation := fixture("card-animated.gif")
	for _, data := range [][]byte{
		asPNG(card(cardSize)), asJPEG(card(cardSize)), fixture("card-progressive.jpg"),
		fixture("card-lossy.webp"), fixture("card-animated.webp"), animation[:len(animation)/3],
	} {
		// A sequential JPEG that lacks only its end marker is whole.
		for size := 12; size < len(data)-2; size++ {
			checkRefusal(t, data[:size], "truncated")
		}
	}
}

func TestDamagedPNGIsNotPassedOn(t *testing.T) {
	data := asPNG(card(cardSize))
	data[len(data)/2] ^= 1
	checkRefusal(t, data, "IDAT chunk is damaged")
}

func TestHugeImagesAreRefusedBeforeDecoding(t *testing.T) {
	pixels := asPNG(card(cardSize))[afterPNGHeader:]
	patched := func(data []byte, after string, skip int, value string) []byte {
		copy(data[bytes.Index(data, []byte(after))+len(after)+skip:], value)
		return data
	}
	for _, c := range []struct {
		data []byte
		want string
	}{
		{append(pngHeader(60000, 60000, 8, pngRGB), pixels...), "60000 x 60000 pixels, over the limit of 128 megapixels"},
		{pngHeader(60000, 60000, 1, pngGray), "over the limit of 128 megapixels"},
		{append(pngHeader(9000, 9000, 16, pngRGB), pixels...), "over the limit of 64 megapixels"},
		{append(pngHeader(100_000_000, 1, 8, pngRGB), pixels...), "over the limit of 200000 a side"},
		{append(pngHeader(1<<32-1, 1<<32-1, 8, pngRGB), pixels...), "over the limit"},
		{append(pngHeader(1000, 100_000, 8, pngRGB), pixels...), "too long to stay legible"},
		{append(pngHeader(0, 10, 8, pngRGB), pixels...), "cannot read the PNG"},
		{patched(asJPEG(card(cardSize)), "\xff\xc0", 3, "\xff\xff\xff\xff"), "over the limit of 256 megapixels"},
		{patched(fixture("card-cmyk.jpg"), "\xff\xc0", 3, "\x30\x00\x30\x00"), "over the limit of 64 megapixels"},
		{patched(fixture("card-animated.gif"), "GIF89a", 0, "\xff\xff\xff\xff"), "over the limit"},
		{patched(fixture("card-animated.webp"), "VP8X", 8, "\xff\xff\x00\xff\xff\x00"), "over the limit"},
		{patched(fixture("bar-lossy.webp"), "\x9d\x01\x2a", 0, "\xff\x3f\xff\x3f"), "over the limit"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		checkRefusal(t, c.data, c.want)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; used > 1<<20 {
			t.Errorf("%q took %d bytes", c.want, used)
		}
	}
}

func TestEndlessScansAreRefused(t *testing.T) {
	data := fixture("card-progressive.jpg")
	end := len(data) - 2
	scan := data[bytes.LastIndex(data, []byte("\xff\xda")):end]
	checkRefusal(t, inserted(data, end, bytes.Repeat(scan, 100)), "too many scans")
}

func FuzzPrepare(f *testing.F) {
	tiff := exif(binary.BigEndian, 6, "")
	for _, path := range must(filepath.Glob("testdata/*-*")) {
		data := fixture(filepath.Base(path))
		f.Add(data)
		if turn := withEXIF(data); turn != nil {
			f.Add(turn(data, tiff))
		}
	}
	f.Add(rgbaPNG(filterPaeth, image.Pt(-1, -1)))
	f.Fuzz(func(t *testing.T, data []byte) {
		data = withChecksums(data)
		if src, err := inspect(data); err != nil || area(src.size) > 1<<16 {
			return // large ones only slow the search
		}
		parts, _ := Prepare(data)
		for _, part := range parts {
			checkLimits(t, part)
			if src := must(inspect(part.Data)); !src.orientation.Upright() {
				t.Error("the part still has an orientation")
			}
		}
	})
}

// withChecksums mends a PNG file's checksums, which would stop nearly every mutation at the door.
func withChecksums(data []byte) []byte {
	data = slices.Clone(data)
	if chunks, ok := bytes.CutPrefix(data, []byte(pngSignature)); ok {
		for _, chunk := range pngChunks(chunks) {
			copy(chunk, newPNGChunk(chunk.name(), chunk.body()))
		}
	}
	return data
}

func FuzzEXIF(f *testing.F) {
	f.Add(exif(binary.BigEndian, 6, ""))
	f.Add(exif(binary.LittleEndian, 8, secret))
	clean := asJPEG(card(cardSize))
	f.Fuzz(func(t *testing.T, tiff []byte) {
		if len(tiff) > 60000 {
			return
		}
		// Whatever the EXIF data is, the image stays usable.
		checkLimits(t, prepareOne(t, jpegWithEXIF(clean, tiff)))
	})
}
