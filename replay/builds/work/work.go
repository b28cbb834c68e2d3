// Package work is what a game's rules do with a replay outside any room. A server does it with today's rules, and a
// kept build with its own, in a sandbox. It serves Retick's own commands, and any release may change it.
//
// Kept builds speak [Job] and [Outcome] for ever, so their fields and kinds may be added to and never changed.
package work

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/png"
	"runtime/debug"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/preview"
)

// Kind is a kind of job.
type Kind string

// The kinds.
const (
	// Rerun compares every checksum, as far as the replay is whole.
	Rerun Kind = "rerun"
	// Upload verifies a stranger's file, and refuses one that is padded.
	Upload  Kind = "upload"
	Preview Kind = "preview"
	// Sums gives the checksum of each tick from From to To, and Fields the state at To.
	Sums   Kind = "sums"
	Fields Kind = "fields"
)

// Job is a piece of work on one replay.
type Job struct {
	Kind     Kind
	Replay   []byte
	From, To core.Tick
}

// Outcome is what a job found.
type Outcome struct {
	// Problem says why there is nothing more. Stack comes with it after a panic.
	Problem, Stack string
	// Padded and Slow are kinds of Problem.
	Padded, Slow bool

	// Smaller is the same replay as an upload, if it can be had in many fewer bytes.
	Smaller []byte

	Title, Description string
	PNG                []byte

	Sums   []uint64
	Fields []Field
}

// Field is a path in a state, and the value there.
type Field struct{ Path, Value string }

// Game is the code that jobs run. Preview may be nil.
type Game struct {
	Rules   *core.Rules
	Preview preview.Func
}

// Do calls progress now and then, where it can. An error from that ends the job, and context.DeadlineExceeded marks it Slow.
func (g Game) Do(job Job, progress func(done, total core.Tick) error) (out Outcome) {
	defer Contain(&out)
	var err error
	switch job.Kind {
	case Rerun:
		var summary replay.Summary
		if summary, err = replay.Verify(g.Rules, job.Replay, replay.Limits{Progress: progress}); summary.Replay != nil && errors.Is(err, replay.ErrCutShort) {
			err = nil
		}
	case Upload:
		out.Smaller, err = checkUpload(g.Rules, job.Replay, progress)
	case Preview:
		out, err = g.describe(job.Replay)
	case Sums, Fields:
		out, err = g.trace(job)
	default:
		err = fmt.Errorf("this build has no job of the kind %q", job.Kind)
	}
	if err == nil {
		return out
	}
	out = Outcome{Problem: err.Error(), Padded: errors.Is(err, ErrPadded), Slow: errors.Is(err, context.DeadlineExceeded)}
	if fault, ok := errors.AsType[*core.PanicError](err); ok {
		out.Stack = string(fault.Stack)
	}
	return out
}

// Contain is deferred over a job, and makes a panic its outcome.
func Contain(out *Outcome) {
	if value := recover(); value != nil {
		*out = Outcome{Problem: fmt.Sprint("panic: ", value), Stack: string(debug.Stack())}
	}
}

func (g Game) describe(data []byte) (Outcome, error) {
	parsed, err := replay.Parse(data)
	if err != nil {
		return Outcome{}, err
	}
	if g.Preview == nil {
		return Outcome{}, errors.New("its build has no preview function")
	}
	made, err := g.Preview(parsed)
	var picture bytes.Buffer
	if err == nil && made.Image != nil {
		err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&picture, made.Image)
	}
	return Outcome{Title: made.Title, Description: made.Description, PNG: picture.Bytes()}, err
}

// trace fails unless these rules reproduce the replay that far.
func (g Game) trace(job Job) (out Outcome, err error) {
	parsed, err := replay.Parse(job.Replay)
	if err != nil {
		return out, err
	}
	player, err := replay.NewPlayer(g.Rules, parsed)
	for ; err == nil; err = player.Step() {
		match := player.Match()
		if job.Kind == Sums && match.Tick() >= job.From {
			out.Sums = append(out.Sums, match.Checksum())
		}
		if match.Tick() < job.To {
			continue
		}
		if job.Kind == Fields {
			for path, value := range match.Fields() {
				out.Fields = append(out.Fields, Field{path, value})
			}
		}
		break
	}
	return out, err
}
