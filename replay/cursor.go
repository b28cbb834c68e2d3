package replay

import "encoding/binary"

// cursor reads from untrusted bytes. After a read that fails, every read gives zero.
type cursor struct {
	data   []byte
	failed bool
}

func (c *cursor) fail() { c.data, c.failed = nil, true }

// number reads a uvarint of at most limit.
func (c *cursor) number(limit int) int {
	value, size := binary.Uvarint(c.data)
	if size <= 0 || limit < 0 || value > uint64(limit) {
		c.fail()
		return 0
	}
	c.data = c.data[size:]
	return int(value)
}

func (c *cursor) bytes(size int) []byte {
	if size > len(c.data) {
		c.fail()
		return nil
	}
	taken := c.data[:size:size]
	c.data = c.data[size:]
	return taken
}

func (c *cursor) checksum() uint64 {
	if taken := c.bytes(8); taken != nil {
		return binary.LittleEndian.Uint64(taken)
	}
	return 0
}

// done reports whether everything was read, and read well.
func (c *cursor) done() bool { return !c.failed && len(c.data) == 0 }
