package imageprep

import (
	"image"
	"math/rand/v2"
	"testing"
)

func TestLayoutOfCommonImages(t *testing.T) {
	for name, c := range map[string]struct {
		size  image.Point
		lossy bool
		want  image.Point
		tiles int
	}{
		"fits":             {image.Pt(2000, 2000), false, image.Pt(2000, 2000), 1},
		"4K screen":        {image.Pt(3840, 2160), false, image.Pt(2000, 1125), 1},
		"4K on its side":   {image.Pt(2160, 3840), false, image.Pt(1125, 2000), 1},
		"phone screen":     {image.Pt(1440, 3200), false, image.Pt(900, 2000), 1},
		"20:9 photo":       {image.Pt(1800, 4000), true, image.Pt(900, 2000), 1},
		"nearly halved":    {image.Pt(3968, 2976), true, image.Pt(1984, 1488), 1},
		"8 MP photo":       {image.Pt(3264, 2448), true, image.Pt(2000, 1500), 1},
		"200 MP photo":     {image.Pt(16320, 12240), true, image.Pt(2000, 1500), 1},
		"panorama":         {image.Pt(16000, 4000), true, image.Pt(2000, 500), 1},
		"rule":             {image.Pt(9000, 1), false, image.Pt(2000, 1), 1},
		"short page":       {image.Pt(1920, 4000), false, image.Pt(1920, 4000), 5},
		"scrolled chat":    {image.Pt(1080, 10000), true, image.Pt(1080, 10000), 6},
		"high-DPI page":    {image.Pt(2880, 14400), false, image.Pt(2000, 10000), 11},
		"very long scroll": {image.Pt(1440, 60000), false, image.Pt(1081, 45056), 24},
	} {
		got, err := planLayout(c.size, c.lossy, maxTiles)
		if err != nil || got.size != c.want || len(got.tiles) != c.tiles {
			t.Errorf("%s: got %v in %d tiles (error %v), want %v in %d", name, got.size, len(got.tiles), err, c.want, c.tiles)
		}
	}
}

func TestTilesCoverAnySize(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		size, limit := image.Pt(1+random.IntN(5000), 1+random.IntN(50000)), 1+random.IntN(maxTiles)
		l, err := planLayout(size, random.IntN(2) == 0, limit)
		if err != nil {
			if size.Y <= 2*limit*(maxSide-tileOverlap) {
				t.Fatalf("%v in %d tiles: %v", size, limit, err)
			}
			continue
		}
		end := tileOverlap
		for _, tile := range l.tiles {
			if tile.Min.Y != end-tileOverlap || tile.Min.Y%2 != 0 || tile.Dx() != l.size.X || max(tile.Dx(), tile.Dy()) > maxSide {
				t.Fatalf("%v in %d tiles: bad tile %v", size, limit, tile)
			}
			end = tile.Max.Y
		}
		if end != l.size.Y || len(l.tiles) > limit {
			t.Fatalf("%v in %d tiles: got %v", size, limit, l)
		}
	}
}
