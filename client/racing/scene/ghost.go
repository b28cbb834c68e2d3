package scene

import (
	"errors"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim"
)

// Ghost is one racer of a replay, rerun beside a new race. It touches nothing there.
type Ghost struct {
	Racer  int
	file   []byte
	player *replay.Player
}

// NewGhost returns the ghost of a racer in a replay file.
func NewGhost(file []byte, racer int) (*Ghost, error) {
	player, err := openReplay(file)
	if err != nil {
		return nil, err
	}
	if racer < 0 || racer >= len(sim.Game.State(player.Match()).Racers) {
		return nil, errors.New("the replay has no such racer")
	}
	return &Ghost{Racer: racer, file: file, player: player}, nil
}

// At returns the ghost's race at a tick, or nil where its replay has ended or does not rerun.
func (g *Ghost) At(tick core.Tick) *sim.State {
	if tick > g.player.Replay().Ticks || g.player.Seek(tick) != nil {
		return nil
	}
	return sim.Game.State(g.player.Match())
}

// RaceTicks returns the ghost's race time, or zero if its replay ends before it finishes.
func (g *Ghost) RaceTicks() int {
	last := g.At(g.player.Replay().Ticks)
	if last == nil {
		return 0
	}
	return last.Results()[last.Racers[g.Racer].Place-1].Ticks
}
