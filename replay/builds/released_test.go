package builds_test

import (
	"os"
	"slices"
	"testing"
	"time"

	"github.com/retick/retick/replay/builds"
	"github.com/retick/retick/replay/builds/work"
	"github.com/retick/retick/replay/store"
)

// The sample is the build that the second release's server kept of the pong example, with a bare page, and a match of
// that game. Never record it again.
func TestABuildThatTheSecondReleaseKeptStillDoesItsJobs(t *testing.T) {
	const release, id, lastSum = "testdata/v0.2.0", "72262a7fdb01e35c", 0x6a637aea45f8bba8
	archive, err := store.BuildsIn(release).Build(t.Context(), id)
	must(t, err)
	build, err := builds.Unpack(id, archive)
	must(t, err)
	match, err := os.ReadFile(release + "/match.rtk")
	must(t, err)
	do := func(kind work.Kind, file []byte) work.Outcome {
		out, err := build.Do(t.Context(), work.Job{Kind: kind, Replay: file, From: 179, To: 180}, time.Hour)
		must(t, err)
		return out
	}
	if out := do(work.Upload, match); out.Problem != "" {
		t.Error(out.Problem)
	}
	if out := do(work.Upload, match[:len(match)-5]); out.Problem == "" {
		t.Error("it takes a replay that is cut short")
	}
	if out := do(work.Sums, match); len(out.Sums) != 2 || out.Sums[1] != lastSum {
		t.Errorf("the checksums are %+v", out)
	}
	if out := do(work.Fields, match); !slices.Contains(out.Fields, work.Field{Path: "Paddles[0]", Value: "148"}) {
		t.Errorf("the state is %+v", out)
	}
}
