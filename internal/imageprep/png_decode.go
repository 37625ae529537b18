package imageprep

import (
	"bufio"
	"bytes"
	"image"
	"image/png"
	"io"

	"github.com/klauspost/compress/zlib"
)

// handoverSize is how much the two halves of decoding pass between them at a time.
const handoverSize = 256 << 10

// decode inflates the rows on one processor while image/png undoes their filters
// on another. Alone, image/png does both in turn, with a slower inflater.
func (f *pngFile) decode() (image.Image, error) {
	r, w := io.Pipe()
	defer r.Close() // ends the writer, if there is more data than the image has pixels
	go func() { w.CloseWithError(f.writeUncompressed(w)) }()
	return png.Decode(f.withData(bufio.NewReaderSize(r, handoverSize+pngChunkOverhead)))
}

// writeUncompressed writes the IDAT chunks of the same image, saved without compression.
func (f *pngFile) writeUncompressed(w io.Writer) error {
	rows, err := f.filteredRows()
	if err != nil {
		return err
	}
	chunks := bufio.NewWriterSize(&dataChunkWriter{file: w}, handoverSize)
	stream, err := zlib.NewWriterLevel(chunks, zlib.NoCompression)
	if err != nil {
		return err
	}
	if _, err := io.Copy(stream, rows); err != nil {
		return err
	}
	if err := stream.Close(); err != nil {
		return err
	}
	return chunks.Flush()
}

// filteredRows inflates the pixel data.
func (f *pngFile) filteredRows() (io.Reader, error) {
	compressed := make([]byte, 0, len(f.data))
	for _, chunk := range pngChunks(f.data) {
		compressed = append(compressed, chunk.body()...)
	}
	return zlib.NewReader(bytes.NewReader(compressed))
}

// dataChunkWriter makes each write an IDAT chunk.
type dataChunkWriter struct {
	file  io.Writer
	chunk pngChunk
}

func (w *dataChunkWriter) Write(body []byte) (int, error) {
	w.chunk = w.chunk.refill("IDAT", body)
	if _, err := w.file.Write(w.chunk); err != nil {
		return 0, err
	}
	return len(body), nil
}
