package soak

import (
	"bytes"
	"slices"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/rollback"
)

// fault is something that chaos can do, to a machine that it has picked at random.
type fault struct {
	name   string
	weight int
	cause  func(*chaos, *machine) error
}

// stopsMatch reports whether nobody plays for a while after the fault.
func (f fault) stopsMatch() bool { return f.name == pauseFault || f.name == crashFault }

const pauseFault, crashFault = "pause", "host crash"

const (
	longestOutage = 6 * time.Second
	maxSpectators = 4
	maxDrift      = 2 // percent
)

var faults = []fault{
	{"bad link", 4, (*chaos).worsenLink},
	{"link speed", 2, (*chaos).slowLink},
	{"outage", 4, (*chaos).cutLink},
	{"freeze", 3, func(c *chaos, m *machine) error { m.Freeze(c.upTo(longestOutage)); return nil }},
	{"host freeze", 1, func(c *chaos, _ *machine) error { c.network.Server.Freeze(c.upTo(longestOutage / 2)); return nil }},
	{"drift", 2, func(c *chaos, m *machine) error { m.SetDrift(c.share(maxDrift) - c.share(maxDrift)); return nil }},
	{"frame rate", 1, func(c *chaos, m *machine) error { m.FrameTime = c.length(1)/2 + c.upTo(c.length(5)); return nil }},
	{"slow steps", 2, (*chaos).slowSteps},
	{"input delay", 2, (*chaos).changeDelay},
	{"drop or rejoin", 4, (*chaos).dropOrRejoin},
	{"reload", 2, (*chaos).reload},
	{"leave or join", 2, (*chaos).leaveOrJoin},
	{"spectator", 1, (*chaos).addSpectator},
	{"commands", 4, (*chaos).sendCommands},
	{"desync", 3, (*chaos).injectDesync},
	{pauseFault, 1, (*chaos).pause},
	{crashFault, 1, (*chaos).crashHost},
}

func (c *chaos) worsenLink(m *machine) error {
	m.Up.Conditions, m.Down.Conditions = c.badConditions(), c.badConditions()
	return nil
}

func (c *chaos) slowLink(m *machine) error {
	// From too slow to play on, up to a few megabits.
	speed := func() int { return rollback.MinSnapshotKbits << c.random.IntN(8) }
	m.Up.Conditions.Kbits, m.Down.Conditions.Kbits = speed(), speed()
	return nil
}

// pause may come in a pause or its countdown, and may be ended before it has begun.
func (c *chaos) pause(*machine) error {
	c.host().Pause()
	c.movement.lossy = rollback.FirstSeats(c.spec.Seats)
	if c.resumeAt = c.network.Now() + c.upTo(longestOutage); c.oneIn(4) {
		c.host().Resume(0)
	}
	return nil
}

// slowSteps goes up to a machine that can only just step the game alone. One time in four the load passes.
func (c *chaos) slowSteps(m *machine) error {
	m.StepTime, m.DrawTime, m.VSync = c.upTo(c.length(1)), c.upTo(c.length(1)/4), c.oneIn(2)
	if c.oneIn(4) {
		m.StepTime = 0
	}
	return nil
}

func (c *chaos) cutLink(m *machine) error {
	until, directions := c.network.Now()+c.upTo(longestOutage), 1+c.random.IntN(3)
	if directions&1 != 0 {
		m.Up.Cut(until)
	}
	if directions&2 != 0 {
		m.Down.Cut(until)
	}
	return nil
}

func (c *chaos) changeDelay(m *machine) error {
	if m.role == phone {
		return nil
	}
	if c.oneIn(3) {
		return m.Session.SetDelay(rollback.AutoDelay)
	}
	return m.Session.SetDelay(rollback.FixedDelay(int(c.upTo(rollback.Window/2) / c.length(1))))
}

func (c *chaos) dropOrRejoin(m *machine) error {
	if m.online && c.oneIn(2) {
		c.network.Drop(m.Client)
		m.online = false
		return nil
	}
	return m.reconnect()
}

// reload gives a machine's seats to a new one. The old one is closed, or is left open and watches.
func (c *chaos) reload(m *machine) error {
	role, seats := m.role, m.seats
	c.commands.interrupt(seats)
	c.movement.lossy |= seats
	if m.seats = 0; role != player || m.refused || c.spectators() > maxSpectators || c.oneIn(2) {
		c.network.Remove(m.Client)
		c.machines = slices.DeleteFunc(c.machines, func(other *machine) bool { return other == m })
	}
	_, err := c.addMachine(role, seats)
	return err
}

func (c *chaos) spectators() (count int) {
	for _, m := range c.machines {
		if m.seats == 0 {
			count++
		}
	}
	return count
}

// leaveOrJoin empties one of a machine's seats, or gives it the empty ones.
func (c *chaos) leaveOrJoin(m *machine) error {
	if m.role == phone || !m.online {
		return nil
	}
	if m.seats != 0 && (c.vacant == 0 || c.oneIn(2)) {
		leaving := rollback.SeatsOf(m.firstSeat())
		m.seats, c.vacant = m.seats&^leaving, c.vacant|leaving
		c.commands.interrupt(leaving)
		c.host().Vacate(leaving)
		return nil
	}
	if c.vacant != 0 {
		m.role, m.seats, c.vacant = player, m.seats|c.vacant, 0
	}
	return c.host().Assign(m.ID, m.seats)
}

func (c *chaos) addSpectator(*machine) error {
	if c.spectators() >= maxSpectators {
		return nil
	}
	_, err := c.addMachine(spectator, 0)
	return err
}

func (c *chaos) sendCommands(m *machine) error {
	if m.role != player {
		return nil
	}
	for seat := range (m.seats & m.Session.Seats()).All() {
		for range c.random.IntN(1 + c.random.IntN(24)) {
			// Half are as short as real ones, down to empty, which is where rules forget to look.
			longest := [...]int{4, core.MaxCommandBytes}[c.random.IntN(2)]
			command := make([]byte, c.random.IntN(1+c.random.IntN(longest+1)))
			for i := range command {
				command[i] = byte(c.random.Uint32())
			}
			if err := c.commands.send(m.Session, seat, command); err != nil {
				return err
			}
		}
	}
	return nil
}

// injectDesync steps a session's sealed state once too often. That is wrong for any game, yet a state that its
// rules can cope with.
func (c *chaos) injectDesync(m *machine) error {
	if m.role == phone || !m.Session.Joined() || m.Session.Sealed().Over() {
		return nil
	}
	sealed := m.Session.Sealed()
	wrong, frame := sealed.Clone(), sealed.NewFrame()
	frame.Marks = m.Session.Marks()
	if err := wrong.Step(&frame); err != nil || wrong.Over() {
		return err
	}
	m.tainted = true
	c.report.InjectedDesyncs++
	return sealed.Restore(wrong.AppendSnapshot(nil), sealed.Tick())
}

// crashHost loses the host and the frames that it had not written, and recovers from the journal.
func (c *chaos) crashHost(*machine) error {
	resumed, err := replay.Resume(c.rules, bytes.Clone(c.journal.Bytes()), &c.journal)
	if err != nil {
		return err
	}
	paused := c.host().Paused()
	c.writer, c.movement.lossy = resumed.Writer, rollback.FirstSeats(c.spec.Seats)
	c.hostOptions.Players = rollback.FirstSeats(c.spec.Seats) &^ c.vacant
	if err := c.startHost(resumed.Match); err != nil {
		return err
	}
	if paused {
		c.host().Pause()
	}
	for _, m := range c.machines {
		if m.online = false; !c.oneIn(8) {
			if err := m.reconnect(); err != nil {
				return err
			}
		}
	}
	return nil
}
