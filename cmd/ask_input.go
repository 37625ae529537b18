package cmd

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dsh-vision/dsh-vision/internal/attachment"
	"github.com/dsh-vision/dsh-vision/internal/imageprep"
	"github.com/dsh-vision/dsh-vision/internal/vision"
)

const (
	maxImages = 4
	// maxRequestLine bounds the JSON line of --request-stdin, and so its question.
	maxRequestLine = 1 << 20
)

// askInput is a question and the image files that it is about.
type askInput struct {
	question string
	names    []string
	files    [][]byte
}

func (in askInput) check() error {
	switch {
	case len(in.names) == 0:
		return usageError("ask takes at least one image, and then a question")
	case len(in.names) > maxImages:
		return usageError("ask takes at most %d images; a question of several words needs quotes", maxImages)
	case strings.TrimSpace(in.question) == "":
		return usageError("the question is empty")
	}
	return nil
}

func (a *app) readAskInput(args []string, requestStdin bool) (askInput, error) {
	var in askInput
	switch {
	case requestStdin && len(args) > 0:
		return in, usageError("--request-stdin takes the place of the images and the question")
	case requestStdin:
		return readFramedInput(a.In)
	case len(args) > 0:
		in.names, in.question = args[:len(args)-1], args[len(args)-1]
	}
	if err := in.check(); err != nil {
		return in, err
	}
	if i := slices.Index(in.names, "-"); i >= 0 && slices.Contains(in.names[i+1:], "-") {
		return in, usageError("only one image can come from stdin")
	}
	if isImageFile(in.question) {
		return in, usageError("the last argument is an image; the question must follow it")
	}
	for i, name := range in.names {
		data, err := a.readImage(name)
		if i > 0 && errors.Is(err, fs.ErrNotExist) && isWord(name) {
			return in, usageError("there is no image %q; a question of several words needs quotes", name)
		}
		if err != nil {
			return in, err
		}
		in.files = append(in.files, data)
	}
	return in, nil
}

// isWord reports whether an argument has neither a folder nor an extension.
func isWord(arg string) bool { return !strings.ContainsAny(strings.TrimRight(arg, ".:"), `./\:`) }

func isImageFile(path string) bool {
	if !slices.Contains([]string{".png", ".jpg", ".jpeg", ".webp", ".gif"}, strings.ToLower(filepath.Ext(path))) {
		return false
	}
	_, err := os.Stat(path)
	return err == nil
}

func (a *app) readImage(name string) ([]byte, error) {
	switch {
	case name == "-":
		data, err := imageprep.Read(a.In)
		return data, imageError(name, err)
	case strings.HasPrefix(name, "http://"), strings.HasPrefix(name, "https://"):
		return nil, usageError("ask does not fetch URLs; download the image, or pipe it to -")
	case attachment.IsID(name):
		home, err := a.dsh.HomeDir()
		if err != nil {
			return nil, err
		}
		path, err := attachment.Path(home, name)
		if err != nil {
			return nil, imageError(name, err)
		}
		return readImageFile(path)
	}
	return readImageFile(name)
}

// readImageFile names the absolute path on failure: what a shell or a model meant
// by /tmp/x on Windows is otherwise hard to see.
func readImageFile(path string) ([]byte, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, imageError(path, err)
	}
	defer file.Close()
	data, err := imageprep.Read(file)
	return data, imageError(path, err)
}

// readFramedInput reads a line of JSON and then each image's bytes. It lets the
// plugin pass several images without a file, and a question of any length.
func readFramedInput(stdin io.Reader) (askInput, error) {
	var header struct {
		Question string
		Images   []struct {
			Name string
			Size int64
		}
	}
	r := bufio.NewReaderSize(stdin, maxRequestLine)
	line, err := r.ReadSlice('\n')
	if err != nil || json.Unmarshal(line, &header) != nil {
		return askInput{}, usageError("--request-stdin expects a line of JSON, of at most %d MiB, before the images", maxRequestLine>>20)
	}
	in := askInput{question: header.Question}
	for _, image := range header.Images {
		in.names = append(in.names, image.Name)
	}
	if err := in.check(); err != nil {
		return in, err
	}
	for _, image := range header.Images {
		data, err := imageprep.Read(io.LimitReader(r, image.Size))
		if err == nil && int64(len(data)) != image.Size {
			err = fmt.Errorf("stdin ended after %d of %d bytes", len(data), image.Size)
		}
		if err != nil {
			return in, imageError(image.Name, err)
		}
		in.files = append(in.files, data)
	}
	return in, nil
}

// request prepares the images. The question goes as it is, unless an image had to
// be cut into tiles, which the model must be told.
func (in askInput) request() (vision.Request, error) {
	prepared, err := imageprep.PrepareAll(in.files)
	if bad, ok := errors.AsType[*imageprep.ImageError](err); ok {
		err = imageError(in.names[bad.Index], bad.Err)
	}
	if err != nil {
		return vision.Request{}, err
	}
	var request vision.Request
	for _, parts := range prepared {
		if first := len(request.Images) + 1; len(parts) > 1 {
			request.Question += fmt.Sprintf("(Images %d to %d are overlapping tiles of one long image, in order.)\n", first, first+len(parts)-1)
		}
		for _, part := range parts {
			request.Images = append(request.Images, vision.Image(part))
		}
	}
	request.Question += in.question
	return request, nil
}

func imageError(name string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if name == "-" {
		name = "stdin"
	}
	return &failure{"image", statusUnfinished, fmt.Errorf("%s: %w", name, err)}
}
