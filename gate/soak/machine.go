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
		m.Client, err = s.network.JoinPad(pad.NewSender(s.first.InputLayout().PressMask), m.firstSeat(), conditions)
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
	trace := m.soak.options.Trace
	if m.role == phone {
		input := trace.Input(m.soak.host().Match().Tick(), m.firstSeat())
		m.Pad.SetInput(input[:])
		return
	}
	for seat := range m.Session.Seats().All() {
		m.Session.SetInput(seat, trace.Input(m.Session.InputTick(), seat))
	}
	m.giveCommands()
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
