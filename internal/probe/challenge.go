package probe

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"math/rand/v2"
	"regexp"

	"github.com/HugoSmits86/nativewebp"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/width"

	"github.com/dsh-vision/dsh-vision/internal/vision"
)

const (
	question = "What number is written in the image? Answer with the digits only."

	// Zero is left out: the font slashes it, so that it looks like an 8.
	codeDigits = "123456789"
	codeLength = 6

	imageSide = 384
	fontSize  = 96

	mediaPNG  = "image/png"
	mediaWebP = "image/webp"
)

// challenge is a random number that only a picture tells.
type challenge string

// newChallenge draws distinct digits: small models stutter on repeated ones.
func newChallenge() challenge {
	code := make([]byte, codeLength)
	for i, digit := range rand.Perm(len(codeDigits))[:codeLength] {
		code[i] = codeDigits[digit]
	}
	return challenge(code)
}

// request asks for the number, drawn black on white in the given format.
func (c challenge) request(mediaType string) (vision.Request, error) {
	picture, err := c.draw()
	if err != nil {
		return vision.Request{}, err
	}
	var data bytes.Buffer
	if mediaType == mediaWebP {
		err = nativewebp.Encode(&data, picture, nil)
	} else {
		err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&data, picture)
	}
	img := vision.Image{MediaType: mediaType, Data: data.Bytes(), Width: imageSide, Height: imageSide}
	return vision.Request{Images: []vision.Image{img}, Question: question}, err
}

func (c challenge) draw() (image.Image, error) {
	typeface, err := opentype.Parse(gobold.TTF)
	if err != nil {
		return nil, err
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: fontSize, DPI: 72})
	if err != nil {
		return nil, err
	}
	picture := image.NewRGBA(image.Rect(0, 0, imageSide, imageSide))
	draw.Draw(picture, picture.Bounds(), image.White, image.Point{}, draw.Src)
	pen := font.Drawer{Dst: picture, Src: image.Black, Face: face}
	pen.Dot = fixed.P((imageSide-pen.MeasureString(string(c)).Round())/2, (imageSide+face.Metrics().CapHeight.Round())/2)
	pen.DrawString(string(c))
	return picture, nil
}

// solvedBy reports whether answer gives the number, with its digits grouped,
// spaced or full-width. Only the first counts, so that listing many is no help.
func (c challenge) solvedBy(answer string) bool {
	number := regexp.MustCompile(`(?:^|\D)(\d{3}[\s,.-]?\d{3}|\d\d[\s-]\d\d[\s-]\d\d|\d(?:[^\pL\d]{1,8}\d){5})(?:$|\D)`).FindStringSubmatch(width.Fold.String(answer))
	return number != nil && c.matches(regexp.MustCompile(`\D`).ReplaceAllString(number[1], ""))
}

// matches forgives one misread digit.
func (c challenge) matches(guess string) bool {
	misread := 0
	for i := range codeLength {
		if guess[i] != c[i] {
			misread++
		}
	}
	return misread <= 1
}
