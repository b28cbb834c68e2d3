package replay

// A blob is bytes that may be compressed: size:uvarint, then the bytes themselves if exactly that many follow, and
// otherwise a deflate stream that gives them.

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"sync"
)

func appendStoredBlob(dst, content []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(content))), content...)
}

// minBlockBytes is the least that pays for a deflate block's own code table.
const minBlockBytes = 256

// deflater codes each part of its input twice and keeps the smaller: looking for repeats helps some parts of a
// chunk and harms others. Both writers see every part and end it on a byte, so any choice makes one valid stream.
type deflater struct {
	writers [2]*flate.Writer
	outputs [2]bytes.Buffer
}

// deflaters are costly to make.
var deflaters = sync.Pool{New: func() any {
	// The levels are valid, so there is no error.
	repeats, _ := flate.NewWriter(nil, flate.BestCompression)
	plain, _ := flate.NewWriter(nil, flate.HuffmanOnly)
	return &deflater{writers: [2]*flate.Writer{repeats, plain}}
}}

func (d *deflater) code(part []byte, end func(*flate.Writer) error) []byte {
	for i, writer := range d.writers {
		d.outputs[i].Reset()
		// A bytes.Buffer takes every write, so these cannot fail.
		_, _ = writer.Write(part)
		_ = end(writer)
	}
	if d.outputs[1].Len() < d.outputs[0].Len() {
		return d.outputs[1].Bytes()
	}
	return d.outputs[0].Bytes()
}

// appendDeflatedBlob compresses content, whose character changes at the breaks.
func appendDeflatedBlob(dst, content []byte, breaks []int) []byte {
	d := deflaters.Get().(*deflater)
	defer deflaters.Put(d)
	for i, writer := range d.writers {
		writer.Reset(&d.outputs[i])
	}
	var stream []byte
	done := 0
	for _, end := range breaks {
		if end-done >= minBlockBytes && end < len(content) {
			stream, done = append(stream, d.code(content[done:end], (*flate.Writer).Flush)...), end
		}
	}
	stream = append(stream, d.code(content[done:], (*flate.Writer).Close)...)
	if len(stream) >= len(content) {
		return appendStoredBlob(dst, content)
	}
	return append(binary.AppendUvarint(dst, uint64(len(content))), stream...)
}

// maxDeflateRatio is the most that deflate can shrink anything.
const maxDeflateRatio = 1032

// blobReader keeps its buffers from one blob to the next.
type blobReader struct {
	inflater io.ReadCloser
	content  []byte
}

// read returns a blob's content, which is valid until the next call.
func (r *blobReader) read(blob []byte, limit int) ([]byte, error) {
	in := cursor{data: blob}
	size := in.number(min(limit, maxDeflateRatio*min(len(blob), 1<<20)))
	if in.failed {
		return nil, errors.New("its size is out of range")
	}
	if size == len(in.data) {
		return in.data, nil
	}
	source := bytes.NewReader(in.data)
	if resetter, ok := r.inflater.(flate.Resetter); !ok {
		r.inflater = flate.NewReader(source)
	} else if err := resetter.Reset(source, nil); err != nil {
		return nil, err
	}
	r.content = slices.Grow(r.content[:0], size+1)[:size]
	if _, err := io.ReadFull(r.inflater, r.content); err != nil {
		return nil, err
	}
	if extra, err := r.inflater.Read(r.content[size : size+1]); extra > 0 || !errors.Is(err, io.EOF) || source.Len() > 0 {
		return nil, errors.New("it is longer than it says")
	}
	return r.content, nil
}
