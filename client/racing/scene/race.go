package scene

import (
	"slices"
	"time"

	"github.com/retick/retick/client/online"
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
	*smooth.Shot
	Client *play.Client
	// Devices holds one for each of the client's own players. Without any, every device drives the first.
	Devices []controls.Device
	// Rival is the ghost to race, or nil.
	Rival *Ghost
	// Ghost, unless nil, is the rival's race at the tick on show.
	Ghost *sim.State

	device *online.Client
	solo   bool
	// takingOver is set until the race has been told who has taken over, and resumed if it may know already.
	takingOver, resumed bool
	inputs              []core.PackedInput
	players             []message.Player
	own                 []int
	// runningOut is the number of the solo match that is being run out.
	runningOut uint32
	drivers    drivers
}

// ClientOptions returns those of the racing game's client.
func ClientOptions() online.Options {
	return online.Options{
		Lobby: lobby.Rules{}, Highlights: highlight, TitlePage: true, Show: func(online.Status) {},
		Session: rollback.SessionOptions{Delay: rollback.AutoDelayUpTo(maxInputDelay)},
	}
}

// NewClient returns the racing game's client of a server. A nil platform is the default one.
func NewClient(server string, platform online.Platform) *online.Client {
	options := ClientOptions()
	options.Platform = platform
	return online.New(sim.Game.Rules, server, options)
}

// RaceIn returns the race of the room that a client has just entered.
func RaceIn(device *online.Client) *Race {
	return &Race{Shot: device.Shot(), Client: device.Room(), device: device, solo: device.IsSolo()}
}

// Online reports whether the room is on a server.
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

// Start takes a client into the race.
func (s Solo) Start(device *online.Client) (*Race, error) { return s.start(device, nil) }

func (s Solo) start(device *online.Client, saved []byte) (*Race, error) {
	err := device.PlaySolo(play.SoloConfig{
		Lobby: s.Lobby, Players: []message.Entrant{s.Driver},
		Picks: picks.Encode(s.Picks), Assets: s.Assets, Seed: s.Seed, From: s.From, Seats: []int{s.Seat}, Resume: saved,
	})
	if err != nil {
		return nil, err
	}
	race := RaceIn(device)
	race.Rival, race.takingOver, race.resumed = s.Rival, s.From != nil, saved != nil
	return race, nil
}

// Advance reads the controls and lets time pass, for the race and all else of its client. Call it at least once a frame.
func (r *Race) Advance(elapsed time.Duration, rig *controls.Rig) {
	if r.inputs = r.inputs[:0]; len(r.Devices) == 0 {
		r.inputs = append(r.inputs, sim.Game.Pack(rig.Any()))
	}
	for _, device := range r.Devices {
		r.inputs = append(r.inputs, sim.Game.Pack(rig.Input(device)))
	}
	r.giveOrders(rig)
	r.update(elapsed)
	r.fastForward()
}

func (r *Race) update(elapsed time.Duration) {
	if r.takingOver && r.Match != nil && len(r.Client.Seats()) > 0 {
		r.announceTakeOver()
	}
	r.device.Advance(elapsed, r.inputs...)
	if r.Rival != nil && r.Match != nil {
		r.Ghost = r.Rival.At(r.Match.Tick())
	}
}

// announceTakeOver puts the new driver's name on the result.
func (r *Race) announceTakeOver() {
	seat, name := r.Client.Seats()[0], r.Client.View().Players[0].Name
	known := r.resumed && slices.ContainsFunc(sim.Game.State(r.Match).Results(), func(result sim.Result) bool {
		return result.Racer == seat && result.TakeOver.Name == name
	})
	r.takingOver = !known && r.Running() && r.Client.Session().SendCommand(seat, sim.TakeOverCommand(name)) != nil
}

// OwnRacers returns the racers of the drivers who look at this screen, phones included. It is
// empty for someone who only watches or has been knocked out, and valid until the next call.
func (r *Race) OwnRacers() []int {
	r.players, r.own = r.Client.View().AppendPlayersOn(r.players[:0], r.Client.Me()), r.own[:0]
	for _, player := range r.players {
		// The view may come from another player's device, and name a seat that the race lacks.
		seated := player.Seat != message.NoSeat && (r.Match == nil || player.Seat < r.Match.Spec().Seats)
		if seated && !r.SitsOut(player.Seat) && len(r.own) < MaxViews {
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
