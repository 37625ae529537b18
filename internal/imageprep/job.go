package imageprep

import (
	"image"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// job is an inspected image and what is to become of it.
type job struct {
	src       *source
	layout    layout
	partBytes int // the most that each part may take
}

// newJob plans the work on one of a request's images, each of which gets an equal share of its limits.
func newJob(data []byte, images int) (*job, error) {
	src, err := inspect(data)
	if err != nil {
		return nil, err
	}
	l, err := planLayout(src.orientation.Size(src.size), src.lossy, min(maxTiles, maxRequestParts/images))
	if err != nil {
		return nil, err
	}
	return &job{src, l, min(maxPartBytes, maxRequestBytes/images/len(l.tiles))}, nil
}

// memory estimates the bytes that run needs.
func (j *job) memory() int64 {
	const bytesPerPixel = 8 // a decoded image and its planes
	return area(j.src.size) * bytesPerPixel
}

func (j *job) run() ([]Part, error) {
	if part, ok := j.withoutDecoding(); ok {
		return []Part{part}, nil
	}
	stored := j.src.orientation.Size(j.layout.size)
	pic, err := j.src.decode(stored)
	if err != nil {
		return nil, unreadable(j.src.format, err)
	}
	pic = pic.resize(stored).orient(j.src.orientation)

	parts := make([]Part, len(j.layout.tiles))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, tile := range j.layout.tiles {
		group.Go(func() (err error) {
			parts[i], err = encode(pic.crop(tile), j.src.lossy, j.partBytes)
			return err
		})
	}
	return parts, group.Wait()
}

// withoutDecoding returns the file less its metadata, if that is fit to send.
func (j *job) withoutDecoding() (Part, bool) {
	src, size := j.src, j.src.size
	whole := j.layout.tiles[0] == image.Rectangle{Max: size}
	if src.strip == nil || !whole || !src.orientation.Upright() || min(size.X, size.Y) < minSide {
		return Part{}, false
	}
	data, ok := src.strip()
	return Part{src.format.mediaType(), data, size.X, size.Y}, ok && len(data) <= j.partBytes
}

func area(size image.Point) int64 { return int64(size.X) * int64(size.Y) }
