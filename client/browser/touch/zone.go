package touch

// Zone is an element that one finger at a time holds.
type Zone struct {
	Held bool
	// X and Y are where the finger is: from 0 at the left and the top to 1, and beyond once it has slid off.
	X, Y float64

	finger int
	// place returns a point of the window as X and Y have it, and changed is told of each change.
	place   func(x, y float64) (float64, float64)
	changed func()
	// onward are the zones that take a finger from this one.
	onward []*Zone
}

// TakeFrom makes the zone take a finger that slides onto it from one of the others, as a brake does from a throttle.
// Otherwise a zone keeps its finger until that lifts, wherever it slides.
func (z *Zone) TakeFrom(others ...*Zone) {
	for _, other := range others {
		other.onward = append(other.onward, z)
	}
}

func (z *Zone) press(finger int, x, y float64) {
	z.Held, z.finger = true, finger
	z.X, z.Y = z.place(x, y)
	z.changed()
}

func (z *Zone) move(finger int, x, y float64) {
	if !z.Held || finger != z.finger {
		return
	}
	for _, next := range z.onward {
		if across, down := next.place(x, y); !next.Held && across >= 0 && across <= 1 && down >= 0 && down <= 1 {
			z.lift(finger)
			next.press(finger, x, y)
			return
		}
	}
	z.press(finger, x, y)
}

func (z *Zone) lift(finger int) {
	if z.Held && finger == z.finger {
		z.Held = false
		z.changed()
	}
}
