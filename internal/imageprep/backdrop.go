package imageprep

import (
	"image/color"
	"sync"
)

// outlineTones is a histogram of the brightness of what borders on transparency.
// Only there does the backdrop matter, and there thin text outweighs filled shapes.
type outlineTones struct {
	mu     sync.Mutex
	weight [256]int64
}

// addRow counts a row of premultiplied RGBA. It is safe for concurrent use.
func (o *outlineTones) addRow(_ int, row []byte) {
	var weight [256]int64
	for i := 0; i < len(row); i += 4 {
		alpha := int(row[i+3])
		enclosed := alpha == 255 && i > 0 && row[i-1] == 255 && i+4 < len(row) && row[i+7] == 255
		if alpha > 0 && !enclosed {
			luma, _, _ := color.RGBToYCbCr(row[i], row[i+1], row[i+2])
			weight[min(int(luma)*255/alpha, 255)] += int64(alpha)
		}
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	for tone, w := range weight {
		o.weight[tone] += w
	}
}

// backdrop returns the grey that hides the least. White wins a tie, then black.
func (o *outlineTones) backdrop() uint32 {
	const legibleContrast = 80
	best, leastHidden := 0, int64(-1)
	for _, gray := range [...]int{255, 0, 128, 192, 64} {
		var hidden int64
		for tone, w := range o.weight {
			lack := int64(max(0, legibleContrast-max(tone-gray, gray-tone)))
			hidden += w * lack * lack
		}
		if leastHidden < 0 || hidden < leastHidden {
			best, leastHidden = gray, hidden
		}
	}
	return uint32(best)
}
