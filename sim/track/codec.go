package track

import (
	"encoding/binary"
	"fmt"

	"github.com/retick/retick/core/fixed"
)

// codec either appends values to data or reads them from it, so that one
// description of the file serves both ways. After an error, reads do nothing.
type codec struct {
	reading bool
	data    []byte
	err     error
}

func (c *codec) fail(format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf(format, args...)
	}
}

// integer codes a signed varint. Only reading holds it to its range.
func (c *codec) integer(what string, v *int64, low, high int64) {
	if !c.reading {
		c.data = binary.AppendVarint(c.data, *v)
		return
	}
	value, size := binary.Varint(c.data)
	switch {
	case c.err != nil:
	case size <= 0:
		c.fail("it ends within its %s", what)
	case value < low || value > high:
		c.fail("%s: %d is outside %d to %d", what, value, low, high)
	default:
		*v, c.data = value, c.data[size:]
	}
}

func enum[T ~uint8](c *codec, what string, v *T, last T) {
	value := int64(*v)
	if c.integer(what, &value, 0, int64(last)); c.reading {
		*v = T(value)
	}
}

// list codes a list's length, and returns the list for the caller to code its items.
func list[T any](c *codec, what string, items *[]T, limit int) []T {
	count := int64(len(*items))
	if c.integer("number of "+what, &count, 0, int64(limit)); c.reading && count > 0 {
		*items = make([]T, count)
	}
	return *items
}

func (c *codec) text(what string, s *string) {
	text := []byte(*s)
	for i := range list(c, "bytes in the "+what, &text, MaxNameSize) {
		enum(c, what, &text[i], 255)
	}
	if c.reading {
		*s = string(text)
	}
}

// number codes a value within ±limit, keeping some bits of its fraction.
func (c *codec) number(what string, v *fixed.Num, bits int, limit fixed.Num) {
	c.predicted(what, v, 0, bits, limit)
}

// predicted codes a value as its difference from a guess, and returns it as it will be read.
func (c *codec) predicted(what string, v *fixed.Num, guess fixed.Num, bits int, limit fixed.Num) fixed.Num {
	dropped := fixed.FractionBits - bits
	miss := int64((*v - guess + 1<<(dropped-1)) >> dropped)
	c.integer(what, &miss, -1<<40, 1<<40)
	value := guess + fixed.Num(miss)<<dropped
	if c.reading {
		if value.Abs() > limit {
			c.fail("%s: %d is beyond the limit of ±%d", what, value.Round(), limit.Round())
			return 0
		}
		*v = value
	}
	return value
}

// column codes one field of every row, as plain values (order 0), differences
// (1), or differences of differences (2).
func column[T any](c *codec, what string, rows []T, field func(*T) *fixed.Num, order, bits int, limit fixed.Num) {
	var last, step fixed.Num
	for i := 0; i < len(rows) && c.err == nil; i++ {
		guess := [...]fixed.Num{0, last, last + step}[order]
		value := c.predicted(what, field(&rows[i]), guess, bits, limit)
		last, step = value, value-last
	}
}
