package scenario

import (
	"time"

	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
)

// SlowMachine is a match of two, whose inputs change with every frame. One player's machine takes 2 ms to draw.
type SlowMachine struct {
	*netsim.Network
	Slow, Other *netsim.Client
	frames      int
}

// NewSlowMachine returns the match before its start.
func NewSlowMachine(step time.Duration, link netsim.Conditions, delay rollback.Delay, seed uint64) (*SlowMachine, error) {
	match, err := startCounter(2)
	if err != nil {
		return nil, err
	}
	network, clients, err := Seat(match, []netsim.Conditions{link, link}, delay, seed)
	if err != nil {
		return nil, err
	}
	m := &SlowMachine{Network: network, Slow: clients[0], Other: clients[1]}
	m.Slow.StepTime, m.Slow.DrawTime = step, 2*time.Millisecond
	m.Slow.AfterFrame = func(*rollback.Output) { m.frames++ }
	for seat, client := range clients {
		client.BeforeFrame = func() { client.Session.SetInput(seat, Counter.Pack(Count{uint32(network.Now() / time.Millisecond)})) }
	}
	return m, nil
}

// FrameRate lets time pass, and returns the frames a second that the slow machine drew.
func (m *SlowMachine) FrameRate(d time.Duration) (float64, error) {
	before := m.frames
	err := m.Run(d)
	return float64(m.frames-before) / d.Seconds(), err
}
