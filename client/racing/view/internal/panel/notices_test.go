package panel

import (
	"testing"

	"github.com/retick/retick/client/racing/view/internal/field"
	"github.com/retick/retick/client/racing/view/internal/world"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/input"
)

func TestNotices(t *testing.T) {
	spec, err := sim.Game.Spec(1, 1, sim.Setup{Track: "speedway", Class: sim.CircuitClass, RaceControl: true})
	if err != nil {
		t.Fatal(err)
	}
	match, err := sim.Game.Start(spec)
	if err != nil {
		t.Fatal(err)
	}
	course := sim.CourseOf(match)
	f := field.New(course, world.New(course.Track), sim.Game.State(match), nil)
	p, r := New(nil, f), &f.Racers[2]
	expect := func(want string) {
		t.Helper()
		if got, _ := p.notice(r); got != want {
			t.Errorf("the notice is %q, want %q", got, want)
		}
	}
	tell := func(kind core.EventKind, subject uint16, first, second int32) core.Event {
		e := core.Event{Kind: kind, Subject: subject, Values: [2]int32{first, second}}
		p.Event(e)
		return e
	}

	tell(sim.EventTrackLimits, 3, 1, 0)
	expect("")
	tell(sim.EventLapDeleted, 2, 1, 0)
	expect("TRACK LIMITS: LAP TIME DELETED")
	tell(sim.EventTrackLimits, 2, 2, 0)
	expect("TRACK LIMITS: WARNING 2 OF 3")
	f.Seconds += newsSeconds
	expect("")
	penalty := tell(sim.EventPenalty, 2, int32(sim.PassedUnderCaution), 10*sim.TickRate)
	expect("10 SEC PENALTY: PASSING")
	p.Cancel(penalty)
	expect("")
	tell(sim.EventPitRequest, 2, int32(input.Intermediate), 0)
	expect("PIT CREW: INTERS READY")
	tell(sim.EventRainStops, sim.Nobody, 0, 0)
	expect("THE RAIN HAS STOPPED")
	p.Forget()
	expect("")

	// Each of these outranks the one before.
	r.RadioCall = true
	expect("< RADIO: PIT FOR TYRES")
	r.Car.Axles[sim.Rear].Puncture = 1
	expect("< PUNCTURE: PIT NOW")
	r.Car.Owes, r.Car.OweTicks = 1, 4*sim.TickRate+1
	expect("GIVE THE PLACE BACK: 5")
	r.Car.MayReset = true
	expect("STUCK? PRESS RESET")
	p.ResetKey = "R"
	expect("STUCK? PRESS R")
}
