package sim

import "github.com/retick/retick/core/fixed"

// Kart is what a kart has beside its [Racer].
type Kart struct {
	// Steer is where the wheel has got to, from -1 at full left to 1 at full right.
	Steer fixed.Num

	// Hop is a timer. Flying is set from a ramp's lip to the landing, and Trick once a trick has been done there.
	Hop           uint8
	Flying, Trick bool
	// AirTicks is how long the kart has been flying.
	AirTicks uint8

	// Drift is -1 in a drift to the left, 1 to the right, and otherwise zero.
	Drift int8
	// Charge is the mini-turbo that releasing the drift would give.
	Charge Charge

	// Boost is a timer. BoostGain is the share that it adds to top speed, and BoostFrom says what gave it.
	Boost     uint8
	BoostFrom BoostSource
	BoostGain fixed.Num

	// Draft is how many ticks have been spent in a slipstream, up to the second that it takes. Slipstream is a timer.
	Draft, Slipstream uint8
	// Stall, Spin and Star are timers.
	Stall, Spin uint8
	Star        uint16

	Coins uint8
	// Item is in the slot, and can be used when the timer ItemWait has run out.
	Item     Item
	ItemWait uint8
	// Trailing is set while a hazard hangs behind the kart.
	Trailing bool
	// Warned is set while a homing item is close behind.
	Warned bool

	revTicks, driftTicks, hopPressed, lipTicks, bumpTicks uint8
	onRamp, onPad                                         bool
	// dir is the direction of travel, pushes aside.
	dir, push fixed.Vec
	// pose is how far a drift has swung the nose inside the course, in radians.
	pose fixed.Num
	// turnRate is how fast full lock turns the kart, in radians a second.
	turnRate fixed.Num
	// lift is the height on a ramp or in a jump, and climb is how fast it grows.
	lift, climb fixed.Num
	wearOwed    fixed.Num
	bot         kartBot
}

// Charge is the tier of a mini-turbo.
type Charge uint8

// The tiers.
const (
	NoCharge Charge = iota
	OrangeCharge
	RedCharge
)

// BoostSource is what gave a boost.
type BoostSource uint8

// The sources.
const (
	BoostRocketStart BoostSource = iota
	BoostOrange
	BoostRed
	BoostTrick
	BoostPad
	BoostFromItem
)

// Item is what an item box gives.
type Item uint8

// The items.
const (
	NoItem Item = iota
	ItemBoost
	ItemHazard
	ItemHoming
	ItemStar
	ItemHorn
)

func (i Item) String() string {
	return nameOf([]string{"none", "boost", "hazard", "homing", "star", "horn"}, uint8(i))
}

// Hazard is a dropped hazard. One that trails is part of its kart.
type Hazard struct {
	Position
	// ID stays the same for as long as the item lasts.
	ID uint16
	// Ticks is a timer for its life.
	Ticks uint16
	Owner uint8
	// armed is set once the owner has driven clear.
	armed bool
}

// Homing is a homing item in flight.
type Homing struct {
	Position
	Vel fixed.Vec
	// ID stays the same for as long as the item lasts.
	ID uint16
	// Ticks is a timer for its life.
	Ticks uint16
	// Target is Nobody when the leader fired it.
	Owner, Target uint8
}

// SpinCause is what spun a kart out.
type SpinCause uint8

// The causes.
const (
	SpunByHazard SpinCause = iota
	SpunByHoming
	SpunByStar
	SpunByHorn
	SpunByWheel
)
