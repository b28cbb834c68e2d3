package scene

import (
	"bytes"
	"errors"

	"github.com/retick/retick/client/online"
	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

// Kept is a solo race under way, as plain data that outlasts the program.
type Kept struct {
	Room   []byte          `msgpack:"room"`
	Driver message.Entrant `msgpack:"driver"`
	Picks  picks.Race      `msgpack:"picks"`
	Assets core.Assets     `msgpack:"assets"`
	Seed   *uint64         `msgpack:"seed"`
	// Ghost is the rival's replay, and From that of a take-over up to its moment. Either may be nil.
	Ghost      []byte `msgpack:"ghost"`
	GhostRacer int    `msgpack:"ghost_racer"`
	From       []byte `msgpack:"from"`
	Seat       int    `msgpack:"seat"`
}

// Keep returns all but the Room, which is what the Save of the race's client returns.
func (s Solo) Keep() (Kept, error) {
	kept := Kept{Driver: s.Driver, Picks: s.Picks, Assets: s.Assets, Seed: s.Seed, Seat: s.Seat}
	if s.Rival != nil {
		kept.Ghost, kept.GhostRacer = s.Rival.file, s.Rival.Racer
	}
	if s.From == nil {
		return kept, nil
	}
	var from bytes.Buffer
	writer, err := s.From.Branch(&from)
	err = errors.Join(err, writer.Finish())
	kept.From = from.Bytes()
	return kept, err
}

// Resume brings the race back, with what starts it again. The lobby is that of the [Solo] that was kept.
func (k Kept) Resume(device *online.Client, lobby room.Lobby) (solo Solo, race *Race, err error) {
	solo = Solo{Driver: k.Driver, Picks: k.Picks, Assets: k.Assets, Seed: k.Seed, Seat: k.Seat, Lobby: lobby}
	if k.Ghost != nil {
		solo.Rival, err = NewGhost(k.Ghost, k.GhostRacer)
	}
	if k.From != nil && err == nil {
		if solo.From, err = openReplay(k.From); err == nil {
			err = solo.From.Seek(solo.From.Replay().Ticks)
		}
	}
	if err == nil {
		race, err = solo.start(device, k.Room)
	}
	return solo, race, err
}

func openReplay(file []byte) (*replay.Player, error) {
	recorded, err := replay.Parse(file)
	if err != nil {
		return nil, err
	}
	return replay.NewPlayer(sim.Game.Rules, recorded)
}
