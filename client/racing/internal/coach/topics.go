package coach

import (
	"cmp"
	"strings"
	"time"

	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/lobby/feed"
)

// topic is one thing to teach.
type topic struct {
	name string
	// text has the controls in braces. One that a device lacks leaves the topic untaught there.
	// touchText, if there is one, is for controls that wear their names.
	text, touchText string
	due             func(*moment) bool
	// done says that the driver has used the control. A topic without it only explains.
	done func(*moment) bool
	// A warning is given whenever it is due. An urgent topic waits for no other.
	warning, urgent bool
	// stays is the least time that a warning is on show, and how much longer than most any other topic is.
	stays time.Duration
	// panel marks an instrument of the race's picture.
	panel bool
}

// key is what is remembered. A control is learnt for each kind of device, and an explanation once.
func (t *topic) key(names controls.Names) string {
	if !strings.Contains(t.text, "{") {
		return t.name
	}
	return t.name + " " + names.Kind
}

func (t *topic) tip(names controls.Names) (tip Tip) {
	rest := t.text
	if names.Kind == controls.TouchKind {
		rest = cmp.Or(t.touchText, rest)
	}
	for rest != "" {
		words, after, found := strings.Cut(rest, "{")
		if tip = append(tip, words); !found {
			break
		}
		var action string
		action, rest, _ = strings.Cut(after, "}")
		name := names.Of(controls.Action(action))
		if name == "" {
			return nil
		}
		tip = append(tip, name)
	}
	if names.Unmapped && t.name == "drive" {
		tip = append(tip, " · To use its pedals, set this device up "+cmp.Or(names.SetUpAt, "under Controls")+".")
	}
	return tip
}

func (m *moment) car() bool              { return m.Flags.Has(feed.Car) }
func (m *moment) racing() bool           { return m.Phase == feed.Racing }
func (m *moment) has(f feed.Flags) bool  { return m.Flags.Has(f) }
func (m *moment) is(s feed.Systems) bool { return m.Systems.Has(s) }
func (m *moment) driven() bool           { return m.racing() && m.steered && m.in.Throttle > 0 }

const (
	// rocketLight is the start light from which a kart's throttle may be held.
	rocketLight = 4
	// Speeds are in metres a second, and the rest of 255.
	crawl, cornering, flatOut     = 3, 12, 35
	highRevs, lowRevs, half, damp = 215, 140, 128, 80
)

// topics are in order of urgency.
var topics = []topic{
	{
		name: "stalled", warning: true, stays: readingTime,
		text: "Stalled: {throttle} was held too long before the start. Press it as the fourth light comes on, for a rocket start.",
		due:  func(m *moment) bool { return m.Extras.Has(feed.Stalled) },
	},
	{
		name: "early", warning: true, text: "Too early! Let go of {throttle} until the fourth light, or you will stall.",
		due: func(m *moment) bool {
			return !m.car() && m.Phase == feed.Countdown && m.Lights < rocketLight && m.in.Throttle > input.Full/2
		},
	},
	{
		name: "reset", urgent: true, text: "{reset} puts you back on the track.",
		due: func(m *moment) bool { return m.has(feed.MayReset) }, done: func(m *moment) bool { return m.has(feed.MayReset) && m.in.Buttons.Has(input.Reset) },
	},
	{
		name: "gear-up", urgent: true, text: "The gears are yours: {gear-up} shifts up as the revs peak.",
		due:  func(m *moment) bool { return m.is(feed.ManualGears) && m.racing() && m.Revs > highRevs },
		done: func(m *moment) bool { return m.is(feed.ManualGears) && m.before.Gear > 0 && m.Gear > m.before.Gear },
	},
	{
		name: "reverse", urgent: true, text: "Hold {brake} to reverse.",
		due:  func(m *moment) bool { return m.racing() && m.has(feed.OnWall) && m.Speed < crawl },
		done: func(m *moment) bool { return m.racing() && m.Gear < 0 },
	},
	{
		name: "give-back", urgent: true, text: "You passed where you may not. Let that car by again, or take 5 seconds.",
		due: func(m *moment) bool { return m.GiveBackSeconds > 0 },
	},
	{
		name: "safety-car", urgent: true, text: "Safety car: follow the car ahead, and do not pass until the restart at the line.",
		due: func(m *moment) bool { return m.Shown == feed.SafetyCarFlag },
	},
	{
		name: "yellow", urgent: true, text: "Yellow flag: danger ahead. Do not pass until the green.",
		due: func(m *moment) bool { return m.Shown == feed.YellowFlag },
	},
	{
		name: "brake", urgent: true, text: "A car must slow before a corner, not in it. Brake early with {brake}", touchText: "A car must slow before a corner, not in it: {brake} early.",
		due:  func(m *moment) bool { return m.car() && m.Speed > flatOut },
		done: func(m *moment) bool { return m.car() && m.Speed > cornering && m.in.Brake > 0 },
	},
	{
		name: "drive", urgent: true, stays: patience, text: "Steer {steer-left}{steer-right} · Throttle {throttle} · Brake {brake}",
		touchText: "{steer-left} to steer, and hold {throttle} to drive.",
		due:       func(*moment) bool { return true }, done: (*moment).driven,
	},
	{
		name: "gear-down", text: "{gear-down} shifts down as you slow.",
		due: func(m *moment) bool { return m.is(feed.ManualGears) && m.Gear > 1 && m.Revs < lowRevs },
		done: func(m *moment) bool {
			return m.is(feed.ManualGears) && m.Gear > 0 && m.Gear < m.before.Gear && !m.has(feed.InPit)
		},
	},
	{
		name: "item", text: "{item} uses your item.",
		due: func(m *moment) bool { return m.has(feed.ItemReady) },
		done: func(m *moment) bool {
			return m.before.Flags.Has(feed.ItemReady) && !m.has(feed.ItemReady|feed.Spinning)
		},
	},
	{
		name: "drift", text: "Hold {hop} through a corner to drift. Let go for a turbo.",
		due: func(m *moment) bool { return !m.car() && m.Speed > cornering && m.in.Steer != 0 }, done: func(m *moment) bool { return m.has(feed.Drifting) },
	},
	{
		name: "pit", text: "{pit} asks for a stop, and {tyres} chooses the next set. Then turn into the pit lane.",
		due: func(m *moment) bool {
			return controls.Works(controls.Pit, m.Feed) && (m.TyreLife < half || m.is(feed.RadioCall) || m.Wetness > damp && m.Compound.Slick())
		},
		done: func(m *moment) bool { return m.is(feed.PitRequested) },
	},
	{
		name: "radio", text: "The team calls you in. Turn into the pit lane, and the crew does the rest.",
		due: func(m *moment) bool { return m.is(feed.RadioCall) && !m.is(feed.PitRequested) },
	},
	{
		name: "starting-tyres", urgent: true, text: "{tyres} changes the tyres that you start on.",
		due:  func(m *moment) bool { return m.is(feed.Compounds) && m.Extras.Has(feed.Parked) },
		done: func(m *moment) bool { return m.Extras.Has(feed.Parked) && m.Compound != m.before.Compound },
	},
	{name: "blue", text: "Blue flag: a faster car is about to lap you. Let it by.", due: func(m *moment) bool { return m.Shown == feed.BlueFlag }},
	{
		name: "limits", text: "Track limits: keep a wheel on the road. After three warnings, each time costs 5 seconds.",
		due: func(m *moment) bool { return m.Warnings > 0 },
	},
	{
		name: "wing", text: "WING is lit: {hop} opens it for more speed. Braking shuts it.",
		due: func(m *moment) bool { return m.has(feed.WingReady) && m.Speed > cornering }, done: func(m *moment) bool { return m.has(feed.WingOpen) },
	},
	{
		name: "battery", text: "Hold {item} to spend the battery on more power. Braking charges it.",
		due:  func(m *moment) bool { return m.Extras.Has(feed.HasBattery) && m.Battery > half && m.Speed > cornering },
		done: func(m *moment) bool { return m.car() && m.has(feed.Boosting) && m.in.Buttons.Has(input.Battery) },
	},
	{
		name: "mode", text: "{mode} changes the battery's mode: attack spends it for you, and harvest charges it.",
		due: func(m *moment) bool { return m.is(feed.BatteryModes) && m.Speed > cornering }, done: func(m *moment) bool { return m.BatteryMode != input.Balanced },
	},
	{
		name: "tyres", panel: true, text: "The little car shows your tyres: blue is cold, green grips and red is too hot. Its body shows damage.",
		due: func(m *moment) bool { return m.car() && m.racing() },
	},
	{
		name: "assist", panel: true, text: "AID lights while stability assist holds back a pedal or catches a slide.",
		due: func(m *moment) bool { return m.Extras.Has(feed.Assisting) },
	},
	{
		name: "sectors", panel: true, text: "Sector times: purple is the best of anyone, green your own best, and yellow slower.",
		due: func(m *moment) bool { return m.car() && m.Lap > 1 },
	},
	{name: "menu", text: "{camera} changes the camera, and {menu} pauses.", due: func(m *moment) bool { return m.Lap > 1 }},
}
