package tools_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/andybalholm/brotli"

	"github.com/retick/retick/cmd/tools"
	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/builds"
	"github.com/retick/retick/replay/builds/testdata/standin"
	"github.com/retick/retick/replay/builds/work"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/replay/store/cluster"
	"github.com/retick/retick/replay/store/cluster/testdata/natstest"
)

func sure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// crate takes damage from its 71st tick on.
func crate(damage int32, revision core.Revision) *core.Rules {
	type state struct{ Ticks, Harm int32 }
	return core.Must(core.NewGame(core.Info{Name: "crate", Revision: revision},
		func(*struct{}, core.Opening) state { return state{} },
		func(s *state, _ *struct{}, _ *core.Frame[struct{ Hit bool }]) {
			if s.Ticks++; s.Ticks > 70 {
				s.Harm += damage
			}
		},
		func(s *state) bool { return s.Ticks == 130 })).Rules
}

func recordCrate(t *testing.T, build string) string {
	rules, path := crate(9, 1), filepath.Join(t.TempDir(), "a.rtk")
	spec := sure(rules.NewSpec(1, 1, rules.NewSetup()))
	spec.Build = build
	sure(0, os.WriteFile(path, sure(replay.Record(sure(rules.Start(spec)), func(*core.PackedFrame) error { return nil })), 0o644))
	return path
}

func expect(t *testing.T, rules *core.Rules, status int, text string, args ...string) {
	t.Helper()
	var out bytes.Buffer
	root := tools.Command(tools.Config{Rules: rules, Serve: tools.ServeConfig{Cluster: cluster.Connect}})
	root.SetArgs(args)
	root.SetOut(&out)
	root.SetErr(&out)
	if got := tools.Run(root); got != status || !strings.Contains(out.String(), text) {
		t.Errorf("%q gave status %d and %q, want %d and %q", args, got, &out, status, text)
	}
}

// keepBuild keeps one whose rules pass every replay.
func keepBuild(t *testing.T, shelf store.Builds) (id string) {
	kept := standin.Answering(work.Outcome{})
	var compressed bytes.Buffer
	compressor := brotli.NewWriter(&compressed)
	sure(compressor.Write(kept))
	sure(0, compressor.Close())
	id = sure(builds.IDOf(fstest.MapFS{builds.RulesFile: {Data: kept}}))
	sure(0, shelf.PutBuild(t.Context(), id, sure(builds.Pack(map[string][]byte{builds.RulesFile: compressed.Bytes()}))))
	return id
}

func TestAClustersBuildsAreListedAndWithdrawn(t *testing.T) {
	url, today := natstest.Start(t), crate(10, 1)
	node := sure(cluster.Open(t.Context(), cluster.Options{URL: url, Name: today.Name, Node: "a"}))
	defer node.Close()
	expect(t, today, 0, "No builds are kept", "builds", "list", "--nats", url)
	id := keepBuild(t, node)
	t.Setenv("RETICK_NATS", url)
	expect(t, today, 0, id, "builds", "list")
	expect(t, today, 0, "No builds are kept", "builds", "list", "--data", t.TempDir())
	expect(t, today, 0, "Withdrew", "builds", "withdraw", id)
	expect(t, today, 1, "there is no build", "builds", "withdraw", id)
	if _, err := node.Build(t.Context(), id); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("a running node still has the build: %v", err)
	}
}

func TestKeptBuildsAreUsedListedAndWithdrawn(t *testing.T) {
	data, today := t.TempDir(), crate(10, 1)
	folder := sure(store.OpenFolder(data))
	defer folder.Close()
	id := keepBuild(t, folder)
	file := recordCrate(t, id)

	expect(t, today, 1, "made by build "+id, "replay", "verify", file)
	expect(t, today, 0, "verified under build "+id, "replay", "verify", "--data", data, file)
	expect(t, today, 1, "never had", "replay", "verify", "--data", data, recordCrate(t, "abc"))
	expect(t, today, 1, "--data", "replay", "verify", "--data", filepath.Join(data, "missing"), file)
	expect(t, today, 0, "rules only", "builds", "list", "--data", data)
	sure(0, folder.PutBuild(t.Context(), "abc", []byte("torn")))
	expect(t, today, 1, "build abc is damaged", "builds", "list", "--data", data)
	expect(t, today, 0, "Withdrew", "builds", "withdraw", "--data", data, id)
	expect(t, today, 1, "there is no build", "builds", "withdraw", "--data", data, "../lock")
	expect(t, today, 1, "has withdrawn", "replay", "verify", "--data", data, file)
}

func TestRerecordRenewsOnlyTheNewestRevision(t *testing.T) {
	t.Setenv("PATH", "")
	file := recordCrate(t, "")
	expect(t, crate(9, 1), 0, "unchanged", "replay", "rerecord", file)
	expect(t, crate(10, 2), 1, "it is of revision 1, which was released", "replay", "rerecord", file)
	expect(t, crate(9, 1), 0, "verified", "replay", "verify", file)
	expect(t, crate(10, 1), 0, "changed by tick 120\n  no fields", "replay", "rerecord", file)
	expect(t, crate(10, 1), 0, "verified", "replay", "verify", file)
}

func TestAServerDoesNotStartWithPagesOfOtherRules(t *testing.T) {
	pages := t.TempDir()
	sure(0, os.WriteFile(filepath.Join(pages, "index.html"), nil, 0o644))
	for rules, complaint := range map[string]string{
		string(standin.Answering(work.Outcome{Problem: "the checksum differs"})): "other rules than this program (in a trial match, the checksum differs)",
		"no program": "retick-rules.wasm is damaged",
	} {
		sure(0, os.WriteFile(filepath.Join(pages, builds.RulesFile), []byte(rules), 0o644))
		expect(t, crate(9, 1), 1, complaint, "serve", "--pages", pages, "--data", t.TempDir(), "--listen", "127.0.0.1:0")
	}
}

func TestRerecordSaysWhatANewFixtureLacks(t *testing.T) {
	t.Setenv("PATH", "")
	type state struct{ Ticks, Harm int32 }
	endless := func(harm func() int32) *core.Rules {
		return core.Must(core.NewGame(core.Info{Name: "crate"},
			func(*struct{}, core.Opening) state { return state{} },
			func(s *state, _ *struct{}, _ *core.Frame[struct{ Hit bool }]) { s.Harm += harm() },
			func(*state) bool { return false })).Rules
	}
	file, calls := recordCrate(t, ""), int32(0)
	expect(t, endless(func() int32 { calls++; return calls }), 1, "do not rerun their own recording", "replay", "rerecord", file)
	expect(t, crate(9, 1), 0, "verified", "replay", "verify", file)
	expect(t, endless(func() int32 { return 1 }), 0, "its inputs run out before the match is over", "replay", "rerecord", file)
}
