package sim

import (
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

// noLimit is above any racer's speed.
const noLimit = 1000 * perSecond

// pitSpeedLimit returns the fastest that the pit lane lets a racer go, either way. The limit falls smoothly
// towards the lane's entry for one that has turned in, and to nothing at its box.
func (c *Course) pitSpeedLimit(racer *Racer) fixed.Num {
	t, pit := c.Track, &c.Track.Pit
	brakingTo := func(speed, distance fixed.Num) fixed.Num {
		return (speed.Mul(speed) + 2*c.rules.pitBraking.Mul(max(distance, 0))).Sqrt()
	}
	switch {
	case racer.Pit == PitStopped:
		return 0
	case racer.Pit == PitArriving:
		return min(pit.Limit, brakingTo(perSecond, c.toBox(racer)))
	case racer.Pit == PitLeaving:
		return pit.Limit
	case t.Stations[racer.Station].Flags&track.PitLane != 0 && pit.Side.Offset(racer.Offset-pit.Wall) > 0 &&
		t.Between(racer.Progress, pit.Fork, pit.Entry):
		return brakingTo(pit.Limit, t.Gap(racer.Progress, pit.Entry))
	default:
		return noLimit
	}
}

// Box returns a racer's pit box. The track must have a pit lane.
func (c *Course) Box(racer *Racer) *track.Place { return &c.Track.Pit.Boxes[racer.GridSlot] }

func (c *Course) toBox(racer *Racer) fixed.Num {
	return c.Track.Gap(racer.Progress, c.Box(racer).Progress)
}

// toFork returns the distance ahead to the pit lane's fork.
func (c *Course) toFork(racer *Racer) fixed.Num {
	distance := c.Track.Pit.Fork - racer.Progress
	if distance < 0 {
		distance += c.Track.Length
	}
	return distance
}

// pitDue reports whether a racer is nearing the fork with tyres at or under a share of their life, or on a request,
// and has a lap left to use new ones on.
func (c *Course) pitDue(racer *Racer, worn fixed.Num) bool {
	if racer.TyreLife > worn && !racer.PitRequested || racer.Lap == c.Setup.Laps || !c.Track.HasPit() {
		return false
	}
	distance := c.toFork(racer)
	return distance <= c.rules.radioFrom && distance >= c.rules.radioTo
}

// concernsPit is a quick test that fails for most racers.
func (r *race) concernsPit(racer *Racer) bool {
	return racer.Pit != OnTrack || r.Track.Stations[racer.Station].Flags&track.PitWall != 0 ||
		racer.TyreLife <= r.rules.wornTyre || racer.RadioCall || racer.PitRequested
}

func (r *race) runPit(i int) {
	racer := &r.Racers[i]
	called := racer.Status == Running && r.pitDue(racer, r.rules.wornTyre)
	if called && !racer.RadioCall {
		r.tell(EventRadioCall, i, 0, 0)
	}
	racer.RadioCall = called

	inLane := r.Track.InPit(racer.Station, racer.Offset)
	switch {
	case racer.Pit == OnTrack && inLane:
		racer.Pit = PitArriving
		if r.toBox(racer) < 0 {
			racer.Pit = PitLeaving // in by the way out
		}
		r.tell(EventPitEnter, i, 0, 0)
	case racer.Pit == OnTrack:
	case racer.Pit == PitStopped:
		r.standInBox(i)
	case !inLane:
		racer.Pit = OnTrack
		r.tell(EventPitExit, i, 0, 0)
	case racer.Pit == PitArriving:
		r.approachBox(i)
	}
}

// approachBox draws a racer sideways into its box, so that a stop needs no aim.
func (r *race) approachBox(i int) {
	racer := &r.Racers[i]
	distance := r.toBox(racer)
	if distance < r.rules.boxApproach {
		r.drawToBox(racer, racer.Speed.Abs()/(2*TickRate))
	}
	if distance > 0 {
		return
	}
	draws := pitStream.draws(r.Seed, i, int32(racer.Stops))
	racer.PitLength = int16(draws.Between(r.rules.shortestStop, r.rules.longestStop)) + r.class.service(*r, i)
	racer.Pit, racer.PitTicks, racer.Speed, racer.Vel = PitStopped, racer.PitLength, 0, fixed.Vec{}
	if racer.Status == Running && r.scoring() {
		countUp(&racer.Stops)
		r.lapUnderWay(i).Stopped = true
	}
	r.tell(EventPitStop, i, int32(racer.PitLength), 0)
}

func (r *race) standInBox(i int) {
	const crewShove = 3 * metre / TickRate
	racer := &r.Racers[i]
	r.drawToBox(racer, crewShove)
	racer.Heading = racer.Heading.Toward(r.Box(racer).Heading, 2*fixed.Degree)
	if racer.PitTicks--; racer.PitTicks <= 0 {
		racer.Pit, racer.TyreLife = PitLeaving, whole
		r.tell(EventPitGo, i, int32(racer.PitLength), 0)
	}
}

func (r *race) drawToBox(racer *Racer, step fixed.Num) {
	racer.Offset = racer.Offset.Toward(r.Box(racer).Offset, step)
	racer.Pos = r.Track.World(racer.Spot)
}
