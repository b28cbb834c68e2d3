package theatre_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/client/internal/clienttest"
	"github.com/retick/retick/client/theatre"
	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
)

var game = clienttest.Game

// Seeking, speeds and bad files are tested on whole races, in client/racing/scene.
func opened(t *testing.T) *theatre.Theatre {
	match := clienttest.Start(3)
	file, err := replay.Record(match, func(frame *core.PackedFrame) error {
		match.SetInput(frame, 1, game.Pack(clienttest.Input{Walk: 2}))
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	show, err := theatre.Open(game.Rules, file, func(event core.Event) string {
		return map[core.EventKind]string{clienttest.Milestone: "milestone"}[event.Kind]
	})
	if err != nil {
		t.Fatal(err)
	}
	for show.Paused = true; !show.Checked(); {
		show.Advance(0)
	}
	return show
}

func TestTheGameSuppliesItsHighlights(t *testing.T) {
	show := opened(t)
	want := []theatre.Mark{{Kind: "milestone", Tick: 49, Subject: 1}, {Kind: "milestone", Tick: 99, Subject: 1}, {Kind: "milestone", Tick: 149, Subject: 1}}
	if !slices.Equal(show.Marks(), want) || show.FirstSeat() != 1 {
		t.Errorf("the marks are %v, and the first seat %d", show.Marks(), show.FirstSeat())
	}
}

func TestTheInspectorShowsWhatTheLastTickChanged(t *testing.T) {
	show := opened(t)
	for tick, want := range map[core.Tick][]theatre.Field{
		0:  nil,
		2:  {{Path: "TicksLeft", Value: "178", Was: "179"}, {Path: "Walked[0]", Value: "-2", Was: "-1"}, {Path: "Walked[1]", Value: "4", Was: "2"}, {Path: "Trail[1]", Value: "-1", Was: ""}},
		61: {{Path: "Trail[59]", Value: "", Was: "-59"}},
	} {
		show.Seek(tick)
		fields := show.Inspect()
		if !slices.Contains(fields, theatre.Field{Path: "Letters", Value: "0", Was: "0"}) {
			t.Errorf("at tick %d a field that stands still is missing from %v", tick, fields)
		}
		changed := slices.DeleteFunc(fields, func(f theatre.Field) bool { return !f.Changed() })
		if want == nil && len(changed) > 0 || slices.ContainsFunc(want, func(f theatre.Field) bool { return !slices.Contains(changed, f) }) {
			t.Errorf("tick %d changed %v, want %v among them", tick, changed, want)
		}
	}
}

// taping is a running match of random inputs, with the checksum of every tick.
type taping struct {
	theatre.Tape
	match  *core.Match
	frame  core.PackedFrame
	sums   []uint64
	random *rand.Rand
}

func newTaping() *taping {
	match := clienttest.Start(255)
	return &taping{match: match, frame: match.NewFrame(), sums: []uint64{match.Checksum()}, random: rand.New(rand.NewPCG(1, 2))}
}

func (p *taping) run(t *testing.T, ticks int, recorded bool) {
	for range ticks {
		p.match.SetInput(&p.frame, 0, core.PackedInput{byte(p.random.IntN(9))})
		if recorded {
			p.Record(p.match, &p.frame)
		}
		if err := p.match.Step(&p.frame); err != nil {
			t.Fatal(err)
		}
		p.sums = append(p.sums, p.match.Checksum())
	}
}

func TestAClipShowsTheMatchAsItWas(t *testing.T) {
	p := newTaping()
	if p.Play(0, 10) != nil {
		t.Error("an empty tape has a clip")
	}
	for range 40 {
		p.run(t, 1+p.random.IntN(100), true)
		now := p.match.Tick()
		from, to := max(now-1-core.Tick(p.random.IntN(600)), 0), now+5
		clip := p.Play(from, to)
		if clip.Match.Tick() != from || len(clip.Events) > 0 {
			t.Fatalf("at tick %d a clip from %d begins at %d with %v", now, from, clip.Match.Tick(), clip.Events)
		}
		for clip.Speed = 8; !clip.Done(); p.run(t, 1, true) {
			clip.Advance(time.Second / 60)
			if tick := clip.Match.Tick(); clip.Match.Checksum() != p.sums[tick] || clip.Previous.Checksum() != p.sums[tick-1] {
				t.Fatalf("the clip differs at tick %d", tick)
			}
		}
		if clip.Match.Tick() != to {
			t.Fatalf("a clip to %d ended at %d", to, clip.Match.Tick())
		}
	}
	p.sums = slices.Grow(p.sums, 10_000)
	if allocations := testing.AllocsPerRun(5, func() { p.run(t, 720, true) }); allocations > 0 {
		t.Errorf("a full tape allocates %v times a turn", allocations)
	}
}

func TestAClipEndsWhenTheTapeMovesOnWithoutIt(t *testing.T) {
	for name, skipped := range map[string]int{"overwritten": 0, "after a snapshot": 50} {
		p := newTaping()
		p.run(t, 300, true)
		clip := p.Play(100, 200)
		p.run(t, skipped, false)
		p.run(t, 900, true)
		if clip.Advance(time.Second); !clip.Done() || clip.Match.Checksum() != p.sums[100] {
			t.Errorf("%s: the clip went on to tick %d", name, clip.Match.Tick())
		}
		if later := p.Play(0, 2000); later.Match.Checksum() != p.sums[later.Match.Tick()] || later.Match.Tick() > p.match.Tick()-600 {
			t.Errorf("%s: the oldest tick is %d of %d", name, later.Match.Tick(), p.match.Tick())
		}
	}
}
