package online

import (
	"fmt"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
)

// maxElapsed makes a replay wait through a hidden tab.
const maxElapsed = 250 * time.Millisecond

// playback downloads a replay and plays it at its own speed.
type playback struct {
	loaded chan loadedReplay
	player *replay.Player
	err    error
	owed   time.Duration
	events []core.Event
}

type loadedReplay struct {
	player *replay.Player
	err    error
}

func newPlayback(rules *core.Rules, download func() ([]byte, error)) *playback {
	p := &playback{loaded: make(chan loadedReplay, 1)}
	go func() {
		player, err := loadReplay(rules, download)
		p.loaded <- loadedReplay{player, err}
	}()
	return p
}

func loadReplay(rules *core.Rules, download func() ([]byte, error)) (*replay.Player, error) {
	data, err := download()
	if err != nil {
		return nil, err
	}
	parsed, err := replay.Parse(data)
	if err != nil {
		return nil, err
	}
	return replay.NewPlayer(rules, parsed)
}

func (p *playback) update(elapsed time.Duration) {
	p.events = p.events[:0]
	select {
	case loaded := <-p.loaded:
		p.player, p.err = loaded.player, loaded.err
		return
	default:
	}
	if p.player == nil {
		return
	}
	tick := time.Second / time.Duration(p.player.Replay().Spec.TickRate)
	for p.owed += min(elapsed, maxElapsed); p.owed >= tick && p.err == nil && !p.player.Done(); p.owed -= tick {
		p.err = p.player.Step()
		p.events = append(p.events, p.player.Match().Events()...)
	}
}

func (p *playback) rewind() { p.owed, p.err = 0, p.player.Seek(0) }

func (p *playback) status() Status {
	switch {
	case p.err != nil:
		return failure(fmt.Errorf("The replay cannot be played: %w", p.err))
	case p.player == nil:
		return Status{Text: "Loading the replay…"}
	case !p.player.Done():
		return Status{}
	case !p.player.Replay().Complete:
		return Status{Text: "The replay is cut short here.", Start: "Watch again", Ended: true}
	}
	return Status{Text: "The replay is over.", Start: "Watch again", Ended: true}
}
