package scene_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/core"
	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room"
)

var laps = flag.Int("laps", 2, "length of the race on a poor link")

const (
	frame = time.Second / sim.TickRate
	// reactionTicks is the least time for which a driver holds a key.
	reactionTicks = 6
)

// driver follows a bot's advice on a keyboard, and takes notes of what the screen does.
type driver struct {
	*scene.Race
	rig controls.Rig

	steer     int8
	pressedAt core.Tick
	answered  bool
	shownTick core.Tick
	shown     []fixed.Vec
	playing   map[core.EventID]bool

	answerTicks                  []int
	correctionMetres             []float64
	played, twice, taken, frames int
}

func (d *driver) turn() {
	if d.Match == nil || sim.Game.State(d.Match).Phase != sim.Racing || d.Match.Tick() < d.pressedAt+reactionTicks {
		return
	}
	seat := d.Client.Seats()[0]
	state := sim.Game.State(d.Match)
	advice := sim.CourseOf(d.Match).BotInput(state, seat)
	d.rig.Keyboard.Set("ArrowUp", true)
	d.rig.Keyboard.Set("ArrowLeft", advice.Steer < -40)
	d.rig.Keyboard.Set("ArrowRight", advice.Steer > 40)
	if steer := d.rig.Any().Steer; steer != d.steer && !state.Racers[seat].Bot {
		d.steer, d.pressedAt, d.answered = steer, d.Match.Tick(), false
	}
}

func (d *driver) look() {
	if d.Match == nil {
		return
	}
	seat, state := d.Client.Seats()[0], sim.Game.State(d.Match)
	if own := &state.Racers[seat]; !d.answered && (own.Bot || own.Input.Steer == d.steer) {
		d.answered = true
		if !own.Bot {
			d.answerTicks = append(d.answerTicks, int(d.Match.Tick()-d.pressedAt))
		}
	}
	if previous := d.Client.Session().Previous(); d.Rewound && previous.Tick() == d.shownTick && state.Phase == sim.Racing {
		for racer, corrected := range sim.Game.State(previous).Racers {
			if moved := corrected.Pos.Sub(d.shown[racer]); racer != seat && moved != (fixed.Vec{}) {
				d.correctionMetres = append(d.correctionMetres, math.Hypot(moved.X.Float(), moved.Y.Float()))
			}
		}
	}
	d.shownTick, d.shown = d.Match.Tick(), d.shown[:0]
	for i := range state.Racers {
		d.shown = append(d.shown, state.Racers[i].Pos)
	}
	for _, event := range d.Cancelled {
		delete(d.playing, event.ID())
		d.taken++
	}
	for _, event := range d.Events {
		if d.playing[event.ID()] {
			d.twice++
		}
		d.playing[event.ID()] = true
		d.played++
	}
	d.frames++
	d.Shown()
}

func TestDrivingAt150MillisecondsAnd5PercentLoss(t *testing.T) {
	host, err := play.NewHost(room.Config{Rules: sim.Game.Rules, Lobby: lobby.Rules{}, Random: rand.NewChaCha8([32]byte{})})
	if err != nil {
		t.Fatal(err)
	}
	drivers := make([]*driver, 4)
	for i := range drivers {
		device := scene.NewClient("", nil)
		device.Join(play.Config{Dial: host.Dial, DialInPlace: true, Code: "BCDF"})
		race := scene.RaceIn(device)
		race.Client.SetConditions(netsim.Conditions{Latency: 75 * time.Millisecond, Loss: 0.05})
		drivers[i] = &driver{Race: race, answered: true, playing: map[core.EventID]bool{}}
	}
	first := drivers[0]
	for frames := 0; first.Client.View().Result() == nil; frames++ {
		if frames > (*laps+2)*60*sim.TickRate {
			t.Fatalf("the race never ended: %+v", first.Client.View())
		}
		for _, d := range drivers {
			if frames == 2*sim.TickRate && d.Client.Leads() {
				d.Client.SetPicks(picks.Encode(picks.Race{Track: "fairground", Laps: *laps}))
				d.Client.Start()
			}
			d.turn()
			d.Advance(frame, &d.rig)
			d.look()
		}
		host.Update(frame)
	}

	var all driver
	for _, d := range drivers {
		all.answerTicks, all.correctionMetres = append(all.answerTicks, d.answerTicks...), append(all.correctionMetres, d.correctionMetres...)
		all.played, all.twice, all.taken, all.frames = all.played+d.played, all.twice+d.twice, all.taken+d.taken, all.frames+d.frames
	}
	if len(all.answerTicks) < 100 || len(all.correctionMetres) < 100 || all.played < 100 {
		t.Fatalf("too little happened: %d keys, %d corrections, %d events", len(all.answerTicks), len(all.correctionMetres), all.played)
	}
	slices.Sort(all.answerTicks)
	slices.Sort(all.correctionMetres)
	metres := func(percent int) float64 { return all.correctionMetres[(len(all.correctionMetres)-1)*percent/100] }
	t.Logf("%d keys answered in a median of %d ticks, at most %d", len(all.answerTicks), all.answerTicks[len(all.answerTicks)/2], slices.Max(all.answerTicks))
	t.Logf("%d events played, %d taken back, %d played twice", all.played, all.taken, all.twice)
	t.Logf("%.1f corrections a second to other karts: median %.3f m, p90 %.2f m, p99 %.2f m, largest %.2f m",
		float64(len(all.correctionMetres))*sim.TickRate/float64(all.frames), metres(50), metres(90), metres(99), metres(100))
	if slices.Max(all.answerTicks) > 3 || all.twice > 0 {
		t.Error("a key must be answered within three ticks, and no event played twice")
	}
}
