package sim

import (
	"fmt"
	"testing"

	"github.com/retick/retick/sim/input"
)

func TestABumpPushesBothAndSlowsTheRammer(t *testing.T) {
	r := underWay(t, 2, Setup{})
	rammer, rammed := r.place(0, 100, 0, 30), r.place(1, 104, 1, 15)
	half := input.Input{Throttle: 128}
	r.until(r.saw(EventBump), flatOut, half)
	below(t, "rammer's speed", rammer.Speed, num(25))
	about(t, "other's speed", rammed.Speed, 15, 0.1)
	equal(t, "headings", rammer.Heading|rammed.Heading, 0)
	equal(t, "pushes are opposite", within(rammer.push, rammed.push.Neg(), 1), true)
	below(t, "rammer goes right", rammer.push.Y, 0)

	r.run(2, flatOut, half)
	below(t, "push after more contact", rammed.push.Len(), num(5.01))
	r.place(0, 0, 0, 0)
	full := rammed.push.Len()
	r.run(18, flatOut, half)
	about(t, "share left after 0.3 s", rammed.push.Len().Div(full), 1.0/3, 0.005)
}

func TestGhostsPassThrough(t *testing.T) {
	r := underWay(t, 2, Setup{Ghost: true})
	k := r.place(0, 100, 0, 30)
	r.place(1, 110, 0, 0)
	r.run(second, flatOut)
	about(t, "progress", k.Progress, 130, 0.01)
}

func TestAStarIsFastImmuneAndSpinsWhatItPasses(t *testing.T) {
	r := underWay(t, 3, Setup{})
	star, ordinary, other := r.place(0, 0, 0, 0), r.place(1, 50, 0, 0), r.place(2, 120, 0.5, 0)
	r.Hazards = append(r.Hazards, Hazard{Position: r.positionAt(r.Track.Spot(num(40), 0)), Ticks: 1000, Owner: 1})
	r.fire(ItemStar)
	other.Star = 1000
	ticks := r.until(r.saw(EventSpin), flatOut)
	equal(t, "who spins", fmt.Sprint(star.Spin, ordinary.Spin), "0 60")
	equal(t, "hazards left", len(r.Hazards), 0)
	r.run(10, flatOut)
	about(t, "speed", star.Speed, 37.5, 0.01)
	equal(t, "bumps with an ordinary kart", r.count(EventBump), 0)
	equal(t, "ticks", ticks+10+r.until(func() bool { return star.Star == 0 }, flatOut), 6*second)
	below(t, "bumps with a star", 0, r.count(EventBump))
}

func TestKartsOnTwoRoadsOrAtTwoHeightsDoNotMeet(t *testing.T) {
	for apart, part := range map[string]func(kart){
		"in the air":    func(k kart) { k.Z += 2 * metre },
		"on a crossing": func(k kart) { k.Progress += 16 * metre },
	} {
		r := underWay(t, 2, Setup{})
		k, other := r.place(0, 100, 0, 30), r.place(1, 101, 0, 30)
		hazard := Hazard{Position: k.Position, armed: true}
		part(other)
		r.shared().touch(k, other)
		equal(t, apart+": push", k.push.Len(), 0)
		r.place(0, 0, 0, 0)
		equal(t, apart+": the hazard is sprung", r.shared().springHazard(&hazard), false)
	}
}
