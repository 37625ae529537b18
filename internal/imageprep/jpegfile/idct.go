package jpegfile

import "math"

// cosN is cos(Nπ/16).
const (
	cos1 = 0.9807852804032304
	cos2 = 0.9238795325112867
	cos3 = 0.8314696123025452
	cos5 = 0.5555702330196023
	cos6 = 0.3826834323650898
	cos7 = 0.19509032201612833
)

// basisScale is the standard's factor C(u)/2 for a frequency.
func basisScale(frequency int) float32 {
	if frequency == 0 {
		return 0.5 / math.Sqrt2
	}
	return 0.5
}

// transform writes the samples of block (x, y). An inverse DCT of fewer points
// over the lowest frequencies gives the block at a smaller size, free of aliasing.
func (c *channel) transform(kept []int16, x, y int) {
	stride := c.out.Stride
	out := c.out.Pix[(y*stride+x)*c.side:]
	at := func(i int) float32 { return float32(kept[i]) * c.factor[i] }
	switch c.side {
	case 1:
		out[0] = sample(at(0))
	case 2:
		a, b := idct2(at(0), at(1))
		p, q := idct2(at(2), at(3))
		a, p = idct2(a, p)
		b, q = idct2(b, q)
		out[0], out[1], out[stride], out[stride+1] = sample(a), sample(b), sample(p), sample(q)
	case 4:
		_ = kept[15]
		var m [4][4]float32
		for i := range 4 {
			m[0][i], m[1][i], m[2][i], m[3][i] = idct4(at(i), at(4+i), at(8+i), at(12+i))
		}
		for i := range 4 {
			a, b, p, q := idct4(m[i][0], m[i][1], m[i][2], m[i][3])
			row := out[i*stride:][:4]
			row[0], row[1], row[2], row[3] = sample(a), sample(b), sample(p), sample(q)
		}
	default:
		var m [blockSize]float32
		for i := range m {
			m[i] = at(i)
		}
		m = idct8Transposed(&m)
		m = idct8Transposed(&m)
		for i := range blockSide {
			row := out[i*stride:][:blockSide]
			for j := range row {
				row[j] = sample(m[i*blockSide+j])
			}
		}
	}
}

func sample(v float32) byte {
	s := int32(v + 128.5)
	if uint32(s) > 255 {
		return byte(^(s >> 31))
	}
	return byte(s)
}

// The even frequencies of each transform form the transform of half its length.

func idct2(f0, f1 float32) (float32, float32) {
	f1 *= math.Sqrt2 / 2
	return f0 + f1, f0 - f1
}

func idct4(f0, f1, f2, f3 float32) (float32, float32, float32, float32) {
	f2 *= math.Sqrt2 / 2
	odd0, odd1 := cos2*f1+cos6*f3, cos6*f1-cos2*f3
	return f0 + f2 + odd0, f0 - f2 + odd1, f0 - f2 - odd1, f0 + f2 - odd0
}

// idct8Transposed transforms each row into a column, so twice makes the two-dimensional transform.
func idct8Transposed(in *[blockSize]float32) (out [blockSize]float32) {
	for i := range blockSide {
		f := in[i*blockSide:][:blockSide]
		even0, even1, even2, even3 := idct4(f[0], f[2], f[4], f[6])
		odd0 := cos1*f[1] + cos3*f[3] + cos5*f[5] + cos7*f[7]
		odd1 := cos3*f[1] - cos7*f[3] - cos1*f[5] - cos5*f[7]
		odd2 := cos5*f[1] - cos1*f[3] + cos7*f[5] + cos3*f[7]
		odd3 := cos7*f[1] - cos5*f[3] + cos3*f[5] - cos1*f[7]
		out[i], out[56+i] = even0+odd0, even0-odd0
		out[8+i], out[48+i] = even1+odd1, even1-odd1
		out[16+i], out[40+i] = even2+odd2, even2-odd2
		out[24+i], out[32+i] = even3+odd3, even3-odd3
	}
	return out
}
