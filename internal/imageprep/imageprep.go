// Package imageprep turns an image file into what every vision provider takes:
// upright, opaque PNG or JPEG of a bounded size that holds pixels and nothing else.
//
// A file is first inspected, which reads its structure but no pixels. If it
// already fits, its pixel data is copied into a fresh file. Otherwise it is
// decoded, scaled, turned, cut into tiles if long, and encoded again.
package imageprep

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"runtime"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"
)

// MaxFileBytes is the size of the largest image file accepted.
const MaxFileBytes = 128 << 20

// What every provider takes. Byte counts are before base64, which adds a third.
const (
	minSide         = 32
	maxSide         = 2000
	maxPartBytes    = 3_500_000
	maxRequestBytes = 14_000_000
	maxRequestParts = 48
)

// sharedMemory bounds the images being worked on together. One that needs more runs alone.
const sharedMemory = 256 << 20

var errFileTooLarge = fmt.Errorf("the file is over the limit of %d MiB", MaxFileBytes>>20)

// Part is one image to send: a whole picture, or one tile of a long one.
type Part struct {
	MediaType     string // image/png or image/jpeg
	Data          []byte
	Width, Height int
}

// ImageError says which of the images given to [PrepareAll] is unusable.
type ImageError struct {
	Index int // from zero
	Err   error
}

func (e *ImageError) Error() string { return fmt.Sprintf("image %d: %v", e.Index+1, e.Err) }

func (e *ImageError) Unwrap() error { return e.Err }

// Read reads an image file, and refuses one over [MaxFileBytes].
func Read(r io.Reader) ([]byte, error) {
	var buf bytes.Buffer
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			if info.Size() > MaxFileBytes {
				return nil, errFileTooLarge
			}
			buf.Grow(int(info.Size()) + bytes.MinRead)
		}
	}
	if _, err := buf.ReadFrom(io.LimitReader(r, MaxFileBytes+1)); err != nil {
		return nil, err
	}
	if buf.Len() > MaxFileBytes {
		return nil, errFileTooLarge
	}
	return buf.Bytes(), nil
}

// Prepare returns the image as one part, or as overlapping tiles from top to bottom.
func Prepare(data []byte) ([]Part, error) {
	j, err := newJob(data, 1)
	if err != nil {
		return nil, err
	}
	return j.run()
}

// PrepareAll prepares the images of one request, which share the providers'
// limits on its bytes and parts. A fault in one of them is an [*ImageError].
func PrepareAll(images [][]byte) ([][]Part, error) {
	if len(images) > maxRequestParts {
		return nil, fmt.Errorf("%d images are over the limit of %d for one request", len(images), maxRequestParts)
	}
	// All are inspected before any is decoded, so that a refusal comes at once.
	jobs := make([]*job, len(images))
	for i, data := range images {
		var err error
		if jobs[i], err = newJob(data, len(images)); err != nil {
			return nil, &ImageError{i, err}
		}
	}

	parts := make([][]Part, len(jobs))
	memory := semaphore.NewWeighted(sharedMemory)
	group, ctx := errgroup.WithContext(context.Background())
	for i, j := range jobs {
		need := min(j.memory(), sharedMemory)
		if memory.Acquire(ctx, need) != nil {
			break // an earlier image failed
		}
		group.Go(func() (err error) {
			defer memory.Release(need)
			if parts[i], err = j.run(); err != nil {
				return &ImageError{i, err}
			}
			if need == sharedMemory && i < len(jobs)-1 {
				runtime.GC() // or the next image is decoded beside this one's garbage
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return parts, nil
}
