package tape_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/client/internal/clienttest"
	"github.com/retick/retick/client/internal/tape"
	"github.com/retick/retick/core"
)

// taping is a running match of random inputs, with the checksum of every tick.
type taping struct {
	tape.Tape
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
