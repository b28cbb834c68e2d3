package input

// Input is one driver's controls for one tick. The zero value touches nothing.
type Input struct {
	// Steer runs from -127, full left, to 127, full right. -128 counts as -127.
	Steer int8
	// Throttle runs from 0 to Full.
	Throttle uint8
	// Brake runs from 0 to Full. Held at rest, it reverses.
	Brake uint8
	// Buttons is carried whole. The rules ignore the bits that have no name.
	Buttons Buttons `retick:"press=0x1f"`
}

// The ends of the controls' travel.
const (
	FullLeft  = -127
	FullRight = 127
	Full      = 255
)

// Buttons is the set of buttons that are held down.
type Buttons uint8

// A kart's buttons.
const (
	// Hop hops when pressed and drifts while held.
	Hop Buttons = 1 << 0
	// Item uses the item in the slot. A hazard trails while it is held.
	Item Buttons = 1 << 1
)

// A circuit car's buttons. The first two share a kart's bits, so one layout of keys serves both.
const (
	// Wing opens the drag-reducing wing in a marked zone.
	Wing Buttons = 1 << 0
	// Battery spends the battery for more power.
	Battery Buttons = 1 << 1
	// Reset asks to be put back on the track.
	Reset Buttons = 1 << 2
	// GearUp and GearDown shift one gear for each press, with the manual gears pick.
	GearUp   Buttons = 1 << 3
	GearDown Buttons = 1 << 4
)

// Has reports whether any of buttons is in the set.
func (b Buttons) Has(buttons Buttons) bool { return b&buttons != 0 }
