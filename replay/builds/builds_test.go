package builds_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/andybalholm/brotli"

	"github.com/retick/retick/replay/builds"
	"github.com/retick/retick/replay/builds/sandbox"
	"github.com/retick/retick/replay/builds/testdata/standin"
	"github.com/retick/retick/replay/builds/work"
	"github.com/retick/retick/replay/internal/testgame"
	"github.com/retick/retick/replay/store"
)

var must = testgame.Must

func pack(t testing.TB, rules []byte) (id string, archive []byte) {
	var compressed bytes.Buffer
	compressor := brotli.NewWriter(&compressed)
	_, err := compressor.Write(rules)
	must(t, errors.Join(err, compressor.Close()))
	id, err = builds.IDOf(fstest.MapFS{builds.RulesFile: {Data: rules}})
	must(t, err)
	archive, err = builds.Pack(map[string][]byte{builds.RulesFile: compressed.Bytes()})
	must(t, err)
	return id, archive
}

func TestTheSandboxHasLimits(t *testing.T) {
	do := func(rules []byte, limit time.Duration) (work.Outcome, error) {
		build, err := builds.Unpack(pack(t, rules))
		must(t, err)
		return build.Do(t.Context(), work.Job{Kind: work.Preview}, limit)
	}
	if out, err := do(standin.Answering(work.Outcome{Title: "Goal"}), time.Minute); err != nil || out.Title != "Goal" {
		t.Errorf("an answer: %+v, %v", out, err)
	}
	if out, err := do(standin.Endless(), 50*time.Millisecond); err != nil || !out.Slow {
		t.Errorf("an endless loop: %+v, %v", out, err)
	}
	if out, err := do(standin.Greedy(), time.Minute); !errors.Is(err, builds.ErrCrashed) {
		t.Errorf("too much memory: %+v, %v", out, err)
	}
	if _, err := do([]byte("no program"), time.Minute); !errors.As(err, new(*builds.DamagedError)) {
		t.Errorf("rules that are no program: %v", err)
	}
}

func TestOnlyDraftsAreRemovedByThemselves(t *testing.T) {
	folder, err := store.OpenFolder(t.TempDir())
	must(t, err)
	defer folder.Close()
	library := builds.NewLibrary(folder)
	deployed, archive := pack(t, []byte("deployed"))
	for _, draft := range []bool{true, false, true} {
		must(t, library.Keep(t.Context(), deployed, archive, draft, 1<<20))
	}
	for i := range builds.KeptDrafts + 3 {
		id, archive := pack(t, fmt.Append(nil, i))
		must(t, library.Keep(t.Context(), id, archive, true, 1<<20))
		must(t, library.Check(t.Context(), id))
	}
	_, err = folder.Prune(t.Context(), time.Now().Add(time.Hour))
	must(t, err)
	kept, err := library.List(t.Context())
	if err != nil || len(kept) != builds.KeptDrafts+1 || library.Check(t.Context(), deployed) != nil {
		t.Errorf("kept: %+v, %v", kept, err)
	}
	if used, _ := folder.Used(t.Context()); used != int64(len(kept))*4096 {
		t.Errorf("%d builds of one block each count as %d bytes", len(kept), used)
	}
}

// stalledShelf does not give out one build until it is told to.
type stalledShelf struct {
	store.Builds
	name    string
	release chan struct{}
}

func (s stalledShelf) Build(ctx context.Context, name string) ([]byte, error) {
	if name == s.name {
		<-s.release
	}
	return s.Builds.Build(ctx, name)
}

func TestASlowBuildHoldsUpNoOther(t *testing.T) {
	folder, err := store.OpenFolder(t.TempDir())
	must(t, err)
	defer folder.Close()
	slow, slowArchive := pack(t, []byte("slow"))
	quick, quickArchive := pack(t, []byte("quick"))
	must(t, errors.Join(folder.PutBuild(t.Context(), slow, slowArchive), folder.PutBuild(t.Context(), quick, quickArchive)))
	synctest.Test(t, func(t *testing.T) {
		shelf := stalledShelf{folder, slow, make(chan struct{})}
		library := builds.NewLibrary(shelf)
		impatient, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := library.Open(impatient, slow); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a caller that gives up: %v", err)
		}
		_, err := library.Open(t.Context(), quick)
		must(t, err)
		close(shelf.release)
		_, err = library.Open(t.Context(), slow)
		must(t, err)
	})
}

func TestCompilingCanBeCalledOffAndTriedAgain(t *testing.T) {
	build, err := builds.Unpack(pack(t, standin.Answering(work.Outcome{Title: "Goal"})))
	must(t, err)
	calledOff, cancel := context.WithCancel(t.Context())
	cancel()
	rules, err := build.Rules()
	must(t, err)
	if _, err := sandbox.Compile(calledOff, rules.Code, sandbox.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("the compiler went on: %v", err)
	}
	if _, err := build.Do(calledOff, work.Job{}, time.Minute); !errors.Is(err, context.Canceled) {
		t.Errorf("the job went on: %v", err)
	}
	if out, err := build.Do(t.Context(), work.Job{}, time.Minute); err != nil || out.Title != "Goal" {
		t.Errorf("the next job: %+v, %v", out, err)
	}
}

func FuzzUnpack(f *testing.F) {
	id, archive := pack(f, []byte("rules"))
	f.Add(archive)
	f.Add(archive[:len(archive)/2])
	f.Fuzz(func(t *testing.T, data []byte) {
		build, err := builds.Unpack(id, data)
		if errors.As(err, new(*builds.DamagedError)) {
			return
		}
		if rules, _ := fs.ReadFile(build.Pages, builds.RulesFile); build.Has(builds.RulesFile) && string(rules) != "rules" {
			t.Errorf("it unpacked to the rules %q", rules)
		}
	})
}
