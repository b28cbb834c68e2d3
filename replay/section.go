package replay

// A file is a preamble and then sections: one header, any number of chunks, and an end mark.
//
//	preamble  magic[4] version:u16 crc:u32
//	section   kind:u8 length:u32 crc:u32 payload[length] crc:u32
//
// The length has a check of its own, so that a damaged length is not mistaken for a file cut short.

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"

	"github.com/retick/retick/core"
)

const (
	magic = "\x89RTK"

	kindHeader = 'H'
	kindChunk  = 'C'
	kindEnd    = 'E'

	crcSize      = 4
	preambleSize = len(magic) + 2 + crcSize
	headSize     = 1 + 4 + crcSize
)

// appendCRC ends dst with the check of dst[from:].
func appendCRC(dst []byte, from int) []byte {
	return binary.LittleEndian.AppendUint32(dst, crc32.ChecksumIEEE(dst[from:]))
}

// passesCRC reports whether data ends with the check of the rest of it.
func passesCRC(data []byte) bool {
	end := len(data) - crcSize
	return crc32.ChecksumIEEE(data[:end]) == binary.LittleEndian.Uint32(data[end:])
}

func appendPreamble(dst []byte) []byte {
	return appendCRC(binary.LittleEndian.AppendUint16(append(dst, magic...), FormatVersion), len(dst))
}

func checkPreamble(data []byte) error {
	known := min(len(data), len(magic))
	switch {
	case len(data) == 0:
		return fmt.Errorf("%w: the file is empty", ErrCutShort)
	case !bytes.HasPrefix([]byte(magic), data[:known]):
		return ErrNotReplay
	case len(data) < preambleSize:
		return errHeaderCutShort
	case !passesCRC(data[:preambleSize]):
		return damaged("the format version fails its check")
	}
	if version := binary.LittleEndian.Uint16(data[len(magic):]); version != FormatVersion {
		return fmt.Errorf("%w: it has format %d, and this build reads format %d", core.ErrNeedsNewerVersion, version, FormatVersion)
	}
	return nil
}

func appendSection(dst []byte, kind byte, payload []byte) []byte {
	dst = appendCRC(binary.LittleEndian.AppendUint32(append(dst, kind), uint32(len(payload))), len(dst))
	return appendCRC(append(dst, payload...), len(dst))
}

var (
	errHeaderCutShort = fmt.Errorf("%w: it ends inside the header", ErrCutShort)
	errFailsCheck     = errors.New("fails its check")
)

// readSection reads the section that data starts with. It fails with ErrCutShort or errFailsCheck.
func readSection(data []byte) (kind byte, payload, rest []byte, err error) {
	if len(data) < headSize {
		return 0, nil, nil, ErrCutShort
	}
	if !passesCRC(data[:headSize]) {
		return 0, nil, nil, errFailsCheck
	}
	kind, length, data := data[0], uint64(binary.LittleEndian.Uint32(data[1:])), data[headSize:]
	if length+crcSize > uint64(len(data)) {
		return 0, nil, nil, ErrCutShort
	}
	if !passesCRC(data[:length+crcSize]) {
		return 0, nil, nil, errFailsCheck
	}
	return kind, data[:length], data[length+crcSize:], nil
}

// holdsSection reports whether a chunk or an end mark starts anywhere in data.
func holdsSection(data []byte) bool {
	for ; len(data) >= headSize; data = data[1:] {
		if (data[0] == kindChunk || data[0] == kindEnd) && passesCRC(data[:headSize]) {
			return true
		}
	}
	return false
}
