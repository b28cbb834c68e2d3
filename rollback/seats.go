package rollback

import (
	"iter"
	"math/bits"

	"github.com/retick/retick/core"
)

// Seats is a set of seats, one bit each.
type Seats uint32

// SeatsOf returns the set of the given seats. It panics at a number that no match can have.
func SeatsOf(seats ...int) Seats {
	var set Seats
	for _, seat := range seats {
		if seat < 0 || seat >= core.MaxSeats {
			panic("rollback: seat number out of range")
		}
		set |= 1 << seat
	}
	return set
}

// FirstSeats returns the set of seats 0 to count-1.
func FirstSeats(count int) Seats { return Seats(core.AllPresent(count).Present) }

// Has reports whether a seat is in the set.
func (s Seats) Has(seat int) bool { return s>>uint(seat)&1 != 0 }

// Count returns the number of seats in the set.
func (s Seats) Count() int { return bits.OnesCount32(uint32(s)) }

// All yields the seats in ascending order.
func (s Seats) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := uint32(s); rest != 0 && yield(bits.TrailingZeros32(rest)); rest &= rest - 1 {
		}
	}
}
