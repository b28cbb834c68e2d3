package sim

import "github.com/retick/retick/core"

// Nobody is the subject of an event that befalls the whole race, and stands for no racer among an event's values.
const Nobody = 255

// The kinds of event. The subject is a racer unless it is said to be [Nobody]. After the colon come the event's
// values. A strength is a speed in centimetres a second.
const (
	EventLight        core.EventKind = iota // Nobody: how many lights are on
	EventGo                                 // Nobody
	EventRain                               // Nobody: the lap
	EventRaceOver                           // Nobody
	EventLap                                // a lap is done: its number, its ticks
	EventLastLap                            // the last lap begins: the place
	EventFinish                             // the place, the race time
	EventRetire                             // the Retirement
	EventOvertake                           // the racer passed, the new place
	EventWrongWay                           // no values
	EventRespawn                            // no values
	EventWall                               // the strength
	EventBump                               // the other racer, the strength; told of the rammer alone
	EventRadioCall                          // no values
	EventPitEnter                           // no values
	EventPitStop                            // the stop's ticks
	EventPitGo                              // the stop's ticks
	EventPitExit                            // no values
	EventStall                              // no values
	EventHop                                // no values
	EventDrift                              // the side, as in Kart.Drift
	EventCharge                             // the Charge
	EventBoost                              // the BoostSource, its ticks
	EventJump                               // off a ramp's lip
	EventTrick                              // no values
	EventLand                               // after a jump: the strength
	EventSlipstream                         // the racer in front
	EventCoin                               // the coin's index, the coins now held
	EventBox                                // the box's index, the Item gained or NoItem
	EventItem                               // an item is used, or a hazard is dropped: the Item
	EventTrail                              // a hazard starts to trail
	EventWarning                            // a homing item is close: its owner
	EventBlocked                            // a trailed hazard took the hit: the SpinCause, the racer to blame
	EventSpin                               // the SpinCause, the racer to blame or Nobody
	EventCoinsLost                          // how many
	EventCleared                            // the racer's horn or star swept an item away: the Item, its ID
	EventTyreStack                          // the stack's index, the strength
	EventRaisedKerb                         // no values
	EventMarshal                            // Nobody: the index of the zone whose wheel is about to cross
	EventLockUp                             // the axle
	EventWheelspin                          // no values
	EventShift                              // the new gear, the old one
	EventWing                               // 1 as it opens, 0 as it shuts
	EventBattery                            // a boost begins: the charge in percent
	EventDamage                             // the Part, its damage now in percent
	EventWreck                              // 1 if it tipped over
	EventSector                             // a sector is done: its index, its ticks
	EventBestLap                            // the best lap of anyone so far: its ticks
	EventTimeUp                             // Nobody: a timed session's flag is out
	EventFlag                               // the Flag that the racer is now shown
	EventSafetyCar                          // Nobody: its new SafetyCarPhase
	EventDebris                             // the racer shed a piece: its slot
	EventDebrisHit                          // the racer ran over a piece: its slot
	EventPuncture                           // the axle
	EventRecovered                          // marshals took the retired car away
	EventLapDeleted                         // the lap
	EventTrackLimits                        // a warning: how many it has had
	EventGiveBack                           // it passed where it may not: the racer that it must let by
	EventPenalty                            // the Offence, the ticks added
	EventPitRequest                         // the input.Compound
	EventTyres                              // a stop fitted a new set: the input.Compound
	EventRainStops                          // Nobody
	EventShiftRefused                       // the gear that would have over-revved
	EventKinds                              // how many kinds there are
)

// A racer counts its events by kind, in one array for the first revision's kinds and in another that has room for more.
// So a new kind, which goes at the end, changes no older state.
const (
	firstEventKinds = EventTimeUp + 1
	laterEventKinds = 32

	_ = firstEventKinds + laterEventKinds - EventKinds // It does not compile once the room is used up.
)

func (r *Racer) timesTold(kind core.EventKind) *uint8 {
	if kind < firstEventKinds {
		return &r.told[kind]
	}
	return &r.toldLater[kind-firstEventKinds]
}

// tell reports something that befell a racer. Its key is a count, so a rewind that moves it does not repeat it.
func (r *race) tell(kind core.EventKind, racer int, first, second int32) {
	count := r.Racers[racer].timesTold(kind)
	*count++
	r.frame.Emit(core.Event{
		Kind: kind, Subject: uint16(racer), Key: uint32(*count), Values: [2]int32{first, second},
		// A spin just short of the line moves these far, and they are still the same lap.
		Milestone: kind == EventLap || kind == EventLastLap || kind == EventFinish,
	})
}

// announce reports something that befell the whole race.
func (r *race) announce(kind core.EventKind, key uint32, value int32) {
	r.frame.Emit(core.Event{Kind: kind, Subject: Nobody, Key: key, Values: [2]int32{value}, Milestone: true})
}
