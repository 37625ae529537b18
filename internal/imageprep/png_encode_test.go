package imageprep

import (
	"bytes"
	"compress/zlib"
	"image"
	"io"
	"slices"
	"testing"
)

func TestStripsJoinIntoOneStream(t *testing.T) {
	samples := slices.Concat(noise(image.Pt(600, 600)).Pix, card(image.Pt(700, 700)).Pix)
	for _, size := range []int{1, 1<<20 - 1, 1 << 20, 1<<20 + 1, len(samples)} {
		stream := must(deflateInStrips(samples[:size]))
		got, err := io.ReadAll(must(zlib.NewReader(bytes.NewReader(stream))))
		if err != nil || !bytes.Equal(got, samples[:size]) {
			t.Errorf("%d bytes came back as %d, with error %v", size, len(got), err)
		}
	}
}
