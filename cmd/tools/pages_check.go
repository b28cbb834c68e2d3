package tools

// A server names its build after the rules among its pages. If those are not its own, its players desync, and its replays
// name a build that cannot rerun them. So it does not start.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/builds"
	"github.com/retick/retick/replay/builds/work"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

const (
	// The sandbox takes some thirty times trialTime for each of the trialMatches.
	trialMatches, trialTime = 4, 15 * time.Millisecond
	// A slow game, or a busy machine, may take up to slowTrialTime to get as far as trialTicks.
	trialTicks, slowTrialTime = 240, 150 * time.Millisecond
	// trialHold is the mean number of ticks for which a trial's player holds an input.
	trialHold = 20
	// checkedFile, in the data folder, names the program and the build that last passed, so that a restart is quick.
	checkedFile = "pages-checked"
)

func stalePages(cmd *cobra.Command, how string) error {
	return fmt.Errorf("the pages have other rules than this program (%s), so players would desync and replays would be lost: "+
		"build the program and run `%s pages DIR` from the same source, and build it again if it embeds them", how, cmd.Root().Name())
}

// checkPages is for a server with no source to compare. It plays a few matches, which the pages' rules must rerun.
func checkPages(cmd *cobra.Command, config Config, pages fs.FS) error {
	code, err := fs.ReadFile(pages, builds.RulesFile)
	if err != nil {
		return nil // The server warns of that.
	}
	id, err := builds.IDOf(pages)
	if err != nil {
		return err
	}
	self, _ := os.Executable()
	program, err := os.ReadFile(self)
	passed, note := fmt.Sprintf("%016x %s\n", xxhash.Sum64(program), id), filepath.Join(cmd.Flag("data").Value.String(), checkedFile)
	if before, _ := os.ReadFile(note); err == nil && string(before) == passed {
		return nil
	}
	defer time.AfterFunc(time.Second, func() { cmd.PrintErrln("Checking, this once, that the pages have this program's rules.") }).Stop()
	ctx, cancel := context.WithTimeout(cmd.Context(), builds.CompileTime)
	defer cancel()
	theirs, err := builds.Rules{Build: id, Code: code, Cores: runtime.GOMAXPROCS(0)}.Compile(ctx)
	if damaged, ok := errors.AsType[*builds.DamagedError](err); ok {
		return fmt.Errorf("the pages' %s is damaged: %w", builds.RulesFile, damaged.Cause)
	}
	if err == nil {
		var problem string
		if problem, err = tryMatches(ctx, config, theirs); problem != "" {
			return stalePages(cmd, "in a trial match, "+problem)
		}
	}
	if err != nil {
		return cmd.Context().Err() // A machine that is too busy to tell still serves.
	}
	_ = os.WriteFile(note, []byte(passed), 0o600) // Then the next start checks again.
	return nil
}

// tryMatches returns the problem with the first of the matches that the pages' rules fail, or "".
func tryMatches(ctx context.Context, config Config, theirs *builds.Program) (problem string, err error) {
	// All are played first, since each is as long as its share of a core allows.
	var files [trialMatches][]byte
	for seed := range files {
		files[seed] = recordTrial(config, uint64(seed))
	}
	var problems [trialMatches]string
	var reruns errgroup.Group
	reruns.SetLimit(runtime.GOMAXPROCS(0))
	for seed, file := range files {
		if file == nil {
			continue
		}
		reruns.Go(func() error {
			out, err := theirs.Do(ctx, work.Job{Kind: work.Rerun, Replay: file}, builds.CompileTime)
			if errors.Is(err, builds.ErrCrashed) {
				problems[seed] = err.Error()
			} else if !out.Slow {
				problems[seed] = out.Problem
			}
			return err
		})
	}
	err = reruns.Wait()
	return cmp.Or(problems[:]...), err
}

// recordTrial returns nil if the game's code refuses such a match, or fails in it.
func recordTrial(config Config, seed uint64) (file []byte) {
	defer func() { _ = recover() }()
	lobby := config.Serve.Lobby
	if lobby == nil {
		lobby = room.DefaultLobby{Rules: config.Rules}
	}
	draft := room.Draft{Seed: seed}
	draft.Picks, _ = lobby.CheckPicks(nil, nil) // Plan refuses what is missing.
	var others [][]byte
	for i := range max(lobby.Seating().Max>>seed, 1) {
		picks, _ := lobby.CheckPlayer(nil, others)
		draft.Players, others = append(draft.Players, message.Player{ID: message.PlayerID(i + 1), Picks: picks}), append(others, picks)
	}
	plan, err := lobby.Plan(draft)
	if err != nil {
		return nil
	}
	match, err := config.Rules.Start(plan.Spec)
	if err != nil {
		return nil
	}
	random, layout, began := rand.New(rand.NewPCG(seed, 0)), match.InputLayout(), time.Now()
	seats := min(len(draft.Players), match.Spec().Seats)
	file, _ = replay.Record(match, func(frame *core.PackedFrame) error {
		if played := time.Since(began); match.Tick() >= replay.MaxTicks/2 || played > trialTime && match.Tick() >= trialTicks || played > slowTrialTime {
			return io.EOF
		}
		frame.Marks = core.AllPresent(seats)
		for seat := range seats {
			if random.IntN(trialHold) == 0 {
				randomInput(frame.Inputs[seat*layout.Size:], layout.Fields, random)
			}
		}
		return nil
	})
	return file
}

func randomInput(packed []byte, fields []core.InputField, random *rand.Rand) {
	for _, field := range fields {
		for i := range field.Size {
			packed[i] = byte(random.Uint32())
		}
		if field.Bool {
			packed[0] &= 1
		}
		packed = packed[field.Size:]
	}
}
