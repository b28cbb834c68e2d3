package sim

import (
	"fmt"
	"testing"
)

func TestHorn(t *testing.T) {
	r := underWay(t, 6, Setup{})
	user, near, far := r.place(0, 100, 0, 0), r.place(1, 106.9, 0, 0), r.place(2, 92.9, 0, 0)
	star, trailing, spinning := r.place(3, 100, 4, 0), r.place(4, 100, -4, 0), r.place(5, 103, 3, 0)
	star.Star, star.Trailing, trailing.Trailing, spinning.Spin, user.Trailing = 100, true, true, 10, true
	at := func(progress float64) Position { return r.positionAt(r.Track.Spot(num(progress), 0)) }
	r.Hazards = append(r.Hazards, Hazard{Position: at(96), ID: 1}, Hazard{Position: at(110), ID: 2})
	r.Homings = append(r.Homings, Homing{Position: at(95)})

	r.shared().blastHorn(user)
	equal(t, "spins", fmt.Sprint(user.Spin, near.Spin, far.Spin, star.Spin, trailing.Spin, spinning.Spin), "0 60 0 0 0 10")
	equal(t, "trails", fmt.Sprint(user.Trailing, star.Trailing, trailing.Trailing), "true true false")
	equal(t, "items left", fmt.Sprint(len(r.Hazards), r.Hazards[0].ID, len(r.Homings)), "1 2 0")
}

func TestHornNeverCrossesABridge(t *testing.T) {
	r := underWay(t, 2, Setup{})
	user, other := r.place(0, 100, 0, 0), r.place(1, 116, 0, 0)
	other.Pos = user.Pos
	r.shared().blastHorn(user)
	equal(t, "spin", other.Spin, 0)
}
