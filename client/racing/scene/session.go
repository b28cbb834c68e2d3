package scene

import (
	"slices"
	"time"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/room/message"
)

// fastForwardSlice is how long one Advance may spend on running a session out, so that the page stays alive.
const fastForwardSlice = 10 * time.Millisecond

// Stages lists the sessions of the weekend that the room's picks ask for, or nothing.
func (r *Race) Stages() []lobby.Stage {
	race, _ := picks.Decode[picks.Race](r.Client.View().Picks) // Picks that cannot be read are no weekend.
	var setup sim.Setup
	if setup.Class.UnmarshalText([]byte(race.Class)) != nil {
		return nil
	}
	if w, ok := lobby.WeekendOf(race, setup); ok {
		return lobby.StagesOf(w)
	}
	return nil
}

// NextStage returns the session that is due in a weekend under way.
func (r *Race) NextStage() (lobby.Stage, bool) {
	results, stages := r.Client.View().Results, r.Stages()
	if len(results) == 0 || !results[len(results)-1].More || len(results) >= len(stages) {
		return lobby.Stage{}, false
	}
	return stages[len(results)], true
}

// Timed reports whether practice or qualifying is under way.
func (r *Race) Timed() bool {
	return r.Running() && r.Match != nil && sim.CourseOf(r.Match).Setup.Session.Timed()
}

// SitsOut reports whether a racer has been knocked out of the session under way.
func (r *Race) SitsOut(racer int) bool {
	if !r.Timed() {
		return false
	}
	racers := sim.Game.State(r.Match).Racers
	return int(racers[racer].GridSlot) >= sim.CourseOf(r.Match).Setup.Session.Runners(len(racers))
}

// KnockedOut reports whether this client has drivers, and all of them sit the session out.
func (r *Race) KnockedOut() bool {
	seats := r.Client.Seats()
	return len(seats) > 0 && !slices.ContainsFunc(seats, func(seat int) bool { return !r.SitsOut(seat) })
}

// MayFinish reports whether one of this client's drivers is still running.
func (r *Race) MayFinish() bool {
	return r.Running() && r.Match != nil && slices.ContainsFunc(r.Client.Seats(), func(seat int) bool {
		return sim.Game.State(r.Match).Racers[seat].Status == sim.Running
	})
}

// Finish ends the session of this client's drivers, whose times stand, or retires them from a race.
// A solo match then hurries to its end.
func (r *Race) Finish() {
	if !r.Running() || r.Match == nil {
		return
	}
	for _, seat := range r.Client.Seats() {
		_ = r.Client.Session().SendCommand(seat, sim.QuitCommand()) // A full queue holds this command already.
	}
	if r.solo {
		r.runningOut = r.Client.View().Matches
	}
}

// MayRunOut reports whether this client leads a timed session in which only bots are still running.
func (r *Race) MayRunOut() bool {
	// Nobody counts as a person until the first tick.
	return r.Timed() && r.Match.Tick() > 0 && r.Client.Leads() && !slices.ContainsFunc(sim.Game.State(r.Match).Racers, func(racer sim.Racer) bool {
		return racer.Human && racer.Status == sim.Running
	})
}

// RunOut ends a session that only bots are in. Solo, they drive the rest of it in a hurry. A room cannot hurry, so it
// stops, and the times so far stand.
func (r *Race) RunOut() {
	if r.solo {
		r.Finish()
	} else {
		r.Client.Stop()
	}
}

// FastForwarding reports whether a solo match is being run to its end as fast as it will go.
func (r *Race) FastForwarding() bool {
	return r.Running() && r.Match != nil && r.runningOut == r.Client.View().Matches
}

// fastForward also hurries a solo room whose bots are racing to the flag unseen.
func (r *Race) fastForward() {
	due := func() bool { return r.FastForwarding() || r.solo && r.Client.View().Phase == message.PhaseSaving }
	for start := time.Now(); due() && r.device.Room() == r.Client && !r.Client.Paused() && time.Since(start) < fastForwardSlice; {
		if r.update(time.Second / sim.TickRate); r.FastForwarding() {
			r.Shown()
			r.Jumped = true
		}
	}
}
