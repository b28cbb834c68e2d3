package replay

import (
	"io"

	"github.com/retick/retick/core"
)

// Player steps a game's rules over a replay, and compares each checksum with the recorded one.
type Player struct {
	replay *Replay
	frames *Frames
	match  *core.Match
	frame  *core.PackedFrame
	steps  int64
	// keyframes is nil in a player that only goes forward.
	keyframes *keyframes
	// overrun is set once a frame has been stepped after the rules ended the match.
	overrun bool
}

// NewPlayer returns a player at tick 0. If the first state is not the recorded one it returns the player as well as
// a [*MismatchError].
func NewPlayer(rules *core.Rules, replay *Replay) (*Player, error) {
	return newPlayer(rules, replay, &keyframes{interval: core.ChecksumInterval})
}

func newPlayer(rules *core.Rules, replay *Replay, index *keyframes) (*Player, error) {
	match, err := replay.StartMatch(rules)
	if err != nil {
		return nil, err
	}
	p := &Player{replay: replay, frames: replay.Frames(), match: match, keyframes: index}
	return p, p.arrive(replay.Start)
}

// Fork returns a second player at the same tick. The two share their keyframes, so one can run ahead and make
// every seek of the other quick, but they must stay on one goroutine.
func (p *Player) Fork() *Player {
	return &Player{replay: p.replay, frames: p.replay.Frames(), match: p.match.Clone(), keyframes: p.keyframes}
}

// Replay returns what is being played.
func (p *Player) Replay() *Replay { return p.replay }

// Match returns the state at the player's tick. It is the same Match for as long as the player lives.
func (p *Player) Match() *core.Match { return p.match }

// Frame returns the frame that led to the present state, or nil at tick 0. It is valid until the player moves.
func (p *Player) Frame() *core.PackedFrame { return p.frame }

// Steps returns how many frames the player has stepped in all, seeks included: the measure of its work.
func (p *Player) Steps() int64 { return p.steps }

// Done reports whether every frame has been stepped.
func (p *Player) Done() bool { return p.match.Tick() >= p.replay.Ticks }

// Step plays one frame. After the last it returns [io.EOF]. After a [*MismatchError] the frame has been stepped, and
// the player can go on.
func (p *Player) Step() (err error) {
	if p.Done() {
		return io.EOF
	}
	if p.frame, err = p.frames.At(p.match.Tick()); err != nil {
		return err
	}
	p.overrun = p.overrun || p.match.Over()
	p.steps++
	if err := p.match.Step(p.frame); err != nil {
		return err
	}
	if recorded, ok := p.replay.ChecksumAt(p.match.Tick()); ok {
		return p.arrive(recorded)
	}
	return nil
}

// arrive handles a tick that has a checksum.
func (p *Player) arrive(recorded uint64) error {
	if p.keyframes != nil {
		p.keyframes.offer(p.match)
	}
	if computed := p.match.Checksum(); computed != recorded {
		return &MismatchError{Tick: p.match.Tick(), Recorded: recorded, Computed: computed}
	}
	return nil
}

// Seek moves to a tick, or to the nearer end of the replay. The player keeps keyframes of what it has played, so a
// seek within that takes up to 60 steps (more, in proportion, once they would pass 16 MB). It also keeps
// some of the states that a seek passes, so that going back from there a tick at a time takes few.
func (p *Player) Seek(tick core.Tick) error {
	tick = min(max(tick, 0), p.replay.Ticks)
	// Starting short of the tick leaves the frame and the events as they are after playing up to it.
	from := p.keyframes.before(max(tick-1, 0))
	if now := p.match.Tick(); tick >= now && from.tick <= now {
		return p.stepTo(tick)
	}
	p.frame = nil
	if err := p.match.Restore(from.snapshot, from.tick); err != nil {
		return err
	}
	trail := &p.keyframes.trail
	trail.aim(p.keyframes.floor(from.tick), from.tick, tick)
	room := min(p.keyframes.spare()/max(cap(from.snapshot), 1), maxTrail)
	for free := room - len(trail.marks); free > 0 && tick-p.match.Tick() > 2; free-- {
		if err := p.stepTo(p.match.Tick() + stride(tick-1-p.match.Tick(), free)); err != nil {
			return err
		}
		trail.add(p.match, p.keyframes.spare())
	}
	return p.stepTo(tick)
}

func (p *Player) stepTo(tick core.Tick) error {
	for p.match.Tick() < tick {
		if err := p.Step(); err != nil {
			return err
		}
	}
	return nil
}

// Branch starts a new replay that holds the frames played so far. Step a clone of [Player.Match] and record it, and
// the new replay parts from the old one here.
func (p *Player) Branch(dst io.Writer) (*Writer, error) {
	w := newWriter(dst, &p.replay.Header, p.match.Clone())
	return w, p.replay.copyTo(w, p.match.Tick())
}
