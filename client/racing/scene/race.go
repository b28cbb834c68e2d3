package scene

import (
	"time"

	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/client/smooth"
	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

// MaxViews is how many drivers can share a screen.
const MaxViews = 4

// maxInputDelay makes a kart answer a key by the third tick, on any link.
const maxInputDelay = 2

// Race is a room, online or solo, and the race that is being driven or watched in it.
type Race struct {
	smooth.Shot
	Client *play.Client
	// Devices holds one for each of the client's own players. Without any, every device drives the first.
	Devices []controls.Device
	// Rival is the ghost to race, or nil.
	Rival *Ghost
	// Ghost, unless nil, is the rival's race at the tick on show.
	Ghost *sim.State

	solo    bool
	players []message.Player
	own     []int
	// runningOut is the number of the solo match that is being run out.
	runningOut uint32
}

// Join enters a room of the racing game. The config needs no Rules.
func Join(config play.Config) *Race {
	config.Rules, config.Session.Delay = sim.Game.Rules, rollback.AutoDelayUpTo(maxInputDelay)
	return &Race{Client: play.Join(config)}
}

// Online reports whether the race came from [Join].
func (r *Race) Online() bool { return !r.solo }

// Solo is a race without a server, which can be started any number of times.
type Solo struct {
	Driver message.Entrant
	Picks  picks.Race
	Assets core.Assets
	// Seed is nil for a fresh one at each start.
	Seed  *uint64
	Rival *Ghost
	// From, if set, replaces the picks: the driver takes over Seat at the tick that it has reached.
	From *replay.Player
	Seat int
	// Lobby, if set, plans the match in place of the picks.
	Lobby room.Lobby
}

// Against returns a race with the picks and the seed of a ghost's.
func Against(ghost *Ghost, driver message.Entrant) Solo {
	spec := ghost.player.Replay().Spec
	setup := sim.CourseOf(ghost.player.Match()).Setup
	return Solo{Driver: driver, Picks: lobby.RaceOf(setup), Assets: spec.Assets, Seed: &spec.Seed, Rival: ghost}
}

// Start starts the race.
func (s Solo) Start() (*Race, error) { return s.start(nil) }

func (s Solo) start(saved []byte) (*Race, error) {
	if s.Lobby == nil {
		s.Lobby = lobby.Rules{}
	}
	client, err := play.Solo(play.SoloConfig{
		Rules: sim.Game.Rules, Lobby: s.Lobby, Players: []message.Entrant{s.Driver},
		Picks: picks.Encode(s.Picks), Assets: s.Assets, Seed: s.Seed, From: s.From, Seats: []int{s.Seat}, Resume: saved,
		Session: rollback.SessionOptions{Delay: rollback.FixedDelay(0)},
	})
	if err != nil {
		return nil, err
	}
	return &Race{Client: client, Rival: s.Rival, solo: true}, nil
}

// Advance reads the controls and lets time pass. Call it at least once a frame.
func (r *Race) Advance(elapsed time.Duration, rig *controls.Rig) {
	if len(r.Devices) == 0 {
		r.Client.SetInput(0, sim.Game.Pack(rig.Any()))
	}
	for player, device := range r.Devices {
		r.Client.SetInput(player, sim.Game.Pack(rig.Input(device)))
	}
	r.update(elapsed)
	r.fastForward()
}

func (r *Race) update(elapsed time.Duration) {
	r.Client.Update(elapsed)
	r.Follow(r.Client.Session(), r.Client.Output())
	r.Paused = r.Client.Paused()
	if r.Rival != nil && r.Match != nil {
		r.Ghost = r.Rival.At(r.Match.Tick())
	}
}

// OwnRacers returns the racers of the drivers who look at this screen, phones included. It is
// empty for someone who only watches or has been knocked out, and valid until the next call.
func (r *Race) OwnRacers() []int {
	r.players, r.own = r.Client.View().AppendPlayersOn(r.players[:0], r.Client.Me()), r.own[:0]
	for _, player := range r.players {
		if player.Seat != message.NoSeat && !r.SitsOut(player.Seat) && len(r.own) < MaxViews {
			r.own = append(r.own, player.Seat)
		}
	}
	return r.own
}

// Running reports whether the room is in a race.
func (r *Race) Running() bool {
	phase := r.Client.View().Phase
	return phase == message.PhasePlaying || phase == message.PhaseSaving
}
