package scene

import (
	"slices"
	"strings"
	"time"

	"github.com/retick/retick/client/racing/internal/coach"
	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/feed"
)

// lookTicks is how often a coach looks at the drivers.
const lookTicks = sim.TickRate / 12

// drivers is what the client's own drivers have said and been told in one race.
type drivers struct {
	number   uint32
	radios   [MaxViews]controls.Radio
	pupils   [MaxViews]coach.Pupil
	advice   Advice
	lookedAt core.Tick
}

// Advice is what each view tells its driver. A phone's driver is told on the phone.
type Advice struct {
	Tips [MaxViews]coach.Tip
	// ResetKeys is for the view's option of that name.
	ResetKeys [MaxViews]string
}

// driving returns the seats of the client's own drivers, or none outside a race.
func (r *Race) driving() []int {
	if number := r.Client.View().Matches; number != r.drivers.number {
		r.drivers = drivers{number: number}
	}
	if !r.Running() || r.Match == nil {
		return nil
	}
	seats := r.Client.Seats()
	return seats[:min(len(seats), MaxViews, max(len(r.Devices), 1))]
}

func (r *Race) giveOrders(rig *controls.Rig) {
	for _, order := range rig.TakeOrders() {
		driver, seats := slices.Index(r.Devices, order.Device), r.driving()
		if len(r.Devices) == 0 && order.Device.DrivesAlone() {
			driver = 0
		}
		if driver < 0 || driver >= len(seats) {
			continue
		}
		if command := r.drivers.radios[driver].Command(order.Action, lobby.FeedOf(r.Match, seats[driver])); command != nil {
			_ = r.Client.Session().SendCommand(seats[driver], command) // A queue only fills on a dead link, which the page shows.
		}
	}
}

// FirstDriver returns how things stand with the client's first driver, or will once their orders have arrived.
func (r *Race) FirstDriver() feed.Feed {
	seats := r.driving()
	if len(seats) == 0 {
		return feed.Feed{}
	}
	return r.drivers.radios[0].Expecting(lobby.FeedOf(r.Match, seats[0]))
}

// Advise has a coach look at the client's own drivers. alone names the controls of one who has every device.
func (r *Race) Advise(teacher *coach.Coach, rig *controls.Rig, alone controls.Names) Advice {
	seats, d := r.driving(), &r.drivers
	if len(seats) == 0 || r.FastForwarding() {
		return Advice{}
	}
	ticks := r.Match.Tick() - d.lookedAt
	if ticks >= 0 && ticks < lookTicks {
		return d.advice
	}
	d.advice, d.lookedAt = Advice{}, r.Match.Tick()
	for driver, seat := range seats {
		view, names, in := slices.Index(r.OwnRacers(), seat), alone, rig.Any()
		if view < 0 {
			continue
		}
		if len(r.Devices) > 0 {
			names, in = rig.NamesOf(r.Devices[driver]), rig.Input(r.Devices[driver])
		}
		elapsed := time.Duration(min(max(ticks, 0), sim.TickRate)) * time.Second / sim.TickRate
		d.advice.Tips[view] = teacher.Advise(&d.pupils[driver], elapsed, lobby.FeedOf(r.Match, seat), in, names)
		d.advice.ResetKeys[view] = strings.ToUpper(controls.Spelt(names.Of(controls.Reset)))
	}
	return d.advice
}
