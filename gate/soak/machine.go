package soak

import (
	"fmt"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
	"github.com/retick/retick/rollback/pad"
)

type role uint8

const (
	player role = iota
	spectator
	phone
)

// machine is one client of a soak, and the checks on what its session says.
type machine struct {
	*netsim.Client
	soak *soak
	role role
	// seats are those that it is meant to have.
	seats  rollback.Seats
	online bool
	// refused is set once its line has proved too slow for a snapshot. Chaos then reloads it.
	refused bool

	// tainted is set from an injected desync until the next snapshot.
	tainted   bool
	snapshots int64
	// agreed is its last checksum that was the host's too.
	agreed core.Checksum
	// unsettled counts the events that have been predicted, and neither confirmed nor cancelled.
	unsettled map[core.EventID]int

	// askedAt is the tick at which the game was last asked for its commands.
	askedAt core.Tick
	// gaveAt is the tick for which it last gave inputs.
	gaveAt core.Tick

	countedFrom time.Duration
	baseline    rollback.Stats
}

func (s *soak) addMachine(role role, seats rollback.Seats) (*machine, error) {
	m := &machine{soak: s, role: role, seats: seats, online: true, unsettled: map[core.EventID]int{}, countedFrom: s.network.Now()}
	var session *rollback.Session
	var err error
	if role != phone {
		if session, err = rollback.NewSession(s.first.Clone(), rollback.SessionOptions{Delay: s.options.Delay}); err != nil {
			return nil, stoppedError{err}
		}
	}
	switch conditions := s.conditions(seats); role {
	case player:
		m.Client, err = s.network.Join(session, seats, conditions)
	case spectator:
		m.Client = s.network.Watch(session, conditions)
	case phone:
		layout := s.first.InputLayout()
		s.movement.lossy |= seats // A pad's movement is dropped after half a second of silence.
		m.Client, err = s.network.JoinPad(pad.NewSender(layout.PressMask, layout.Deltas...), m.firstSeat(), conditions)
	}
	m.BeforeFrame, m.AfterFrame = m.giveInputs, m.check
	if s.options.Chaos {
		m.Refused = func(error) { m.refused = true }
	}
	s.machines = append(s.machines, m)
	return m, err
}

func (m *machine) firstSeat() int {
	for seat := range m.seats.All() {
		return seat
	}
	return 0
}

func (m *machine) reconnect() error {
	m.soak.network.Reconnect(m.Client)
	m.online = true
	m.soak.movement.interrupt(m.seats)
	switch host := m.soak.host(); m.role {
	case spectator:
		host.Watch(m.ID)
		return nil
	case phone:
		return host.JoinPad(m.ID, m.firstSeat())
	default:
		return host.Join(m.ID, m.seats)
	}
}

func (m *machine) giveInputs() {
	if m.role == phone {
		tick := m.soak.host().Match().Tick()
		input := m.input(tick, m.firstSeat(), true)
		m.Pad.SetInput(input[:])
		m.gaveAt = tick
		return
	}
	tick, playing := m.Session.InputTick(), rollback.Seats(0)
	if m.Session.Joined() && m.Session.Sealed().Tick() > 0 {
		playing = rollback.Seats(m.Session.Marks().Present)
	}
	for seat := range m.Session.Seats().All() {
		m.Session.SetInput(seat, m.input(tick, seat, playing.Has(seat)))
	}
	m.gaveAt = tick
	m.giveCommands()
}

// input returns the trace's. Its movement is given once for each tick, and not at the end, so that the sums can be checked.
func (m *machine) input(tick core.Tick, seat int, playing bool) core.PackedInput {
	s := m.soak
	return s.movement.give(seat, s.options.Trace.Input(tick, seat), playing && tick != m.gaveAt && !s.settling)
}

func (m *machine) giveCommands() {
	s, match := m.soak, m.Session.Predicted()
	if s.options.Command == nil || s.settling || match.Over() || match.Tick() == m.askedAt {
		return
	}
	m.askedAt = match.Tick()
	for seat := range (m.seats & m.Session.Seats()).All() {
		if command := s.options.Command(match, seat, &s.luck); command != nil {
			if err := s.commands.send(m.Session, seat, command); err != nil {
				s.fail("%v: %w", m, err)
			}
		}
	}
}

func (m *machine) check(output *rollback.Output) {
	s := m.soak
	for _, desync := range output.Desyncs {
		if s.report.Desyncs++; !m.tainted {
			s.fail("%v: %v", m, desync)
		}
	}
	for _, checksum := range output.Checksums {
		if sum, sealed := s.truth[m.Session.Epoch()][checksum.Tick]; sealed && sum == checksum.Sum {
			m.agreed = checksum
		}
	}
	if output.Jumped {
		snapshots := m.Session.Stats().Snapshots
		m.tainted, m.snapshots = m.tainted && snapshots == m.snapshots, snapshots
	}
	if output.NewEpoch {
		m.agreed = core.Checksum{}
		s.commands.interrupt(m.Session.Seats())
	}
	s.commands.interrupt(output.LostSeats)
	s.movement.interrupt(output.LostSeats)
	for _, event := range output.Events {
		id := event.ID()
		if event.Status == rollback.Predicted {
			m.unsettled[id]++
		} else if m.unsettled[id]--; m.unsettled[id] < 0 {
			s.fail("%v: the event %+v was %v without being predicted", m, event.Event, event.Status)
		} else if m.unsettled[id] == 0 {
			delete(m.unsettled, id)
		}
	}
}

func (m *machine) String() string {
	if m.seats == 0 {
		return fmt.Sprintf("the spectator on connection %d", m.ID)
	}
	return fmt.Sprintf("seat %d", m.firstSeat())
}

func (m *machine) startCounting() {
	m.countedFrom, m.baseline = m.soak.network.Now(), m.Session.Stats()
}

func (m *machine) figures() Player {
	seconds := max(m.soak.network.Now()-m.countedFrom, time.Millisecond).Seconds()
	if m.role == phone {
		return Player{}
	}
	stats := m.Session.Stats()
	return Player{
		UpBytesPerSecond:   int(float64(stats.BytesSent-m.baseline.BytesSent) / seconds),
		DownBytesPerSecond: int(float64(stats.BytesReceived-m.baseline.BytesReceived) / seconds),
		StalledTicks:       stats.StalledTicks,
		// The host's count is exact, and the session's lags it.
		LateInputs: max(stats.LateInputs, m.soak.host().Stats(m.ID).LateInputs),
		InputDelay: stats.InputDelay, Rewinds: stats.Rewinds,
		RewindDepthP50: stats.DepthPercentile(50), RewindDepthP99: stats.DepthPercentile(99),
	}
}
