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
)

func appendStoredBlob(dst, content []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(content))), content...)
}

// minBlockBytes is the least that pays for a deflate block's own code table.
const minBlockBytes = 256

// appendDeflatedBlob compresses content. Its character changes at the breaks, so each starts a new block.
func appendDeflatedBlob(dst, content []byte, breaks []int) []byte {
	var out bytes.Buffer
	// The level is valid and a bytes.Buffer takes every write, so none of these calls can fail.
	deflater, _ := flate.NewWriter(&out, flate.BestCompression)
	done := 0
	for _, end := range breaks {
		if end-done >= minBlockBytes {
			_, _ = deflater.Write(content[done:end])
			_ = deflater.Flush()
			done = end
		}
	}
	_, _ = deflater.Write(content[done:])
	_ = deflater.Close()
	if out.Len() >= len(content) {
		return appendStoredBlob(dst, content)
	}
	return append(binary.AppendUvarint(dst, uint64(len(content))), out.Bytes()...)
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
