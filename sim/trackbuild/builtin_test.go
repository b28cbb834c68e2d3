package trackbuild

import (
	"os"
	"testing"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/sim/track"
)

func builtin(t testing.TB, id string) *track.Track {
	t.Helper()
	decoded, err := track.Builtin(id)
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

func layoutOf(t testing.TB, id string) []byte {
	t.Helper()
	source, err := os.ReadFile("layouts/" + id + ".track")
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func mustBuild(t testing.TB, source string) *Result {
	t.Helper()
	built, err := Build([]byte(source), Options{})
	if err != nil {
		t.Fatal(err)
	}
	return built
}

// Floats differ between machines, so the match is close, not exact.
func TestBuiltinsPassCheckAndMatchTheirLayouts(t *testing.T) {
	for _, info := range track.Builtins() {
		committed := builtin(t, info.ID)
		if problems := Check(committed); len(problems) > 0 {
			t.Errorf("%s: %v", info.ID, problems)
		}
		rebuilt := mustBuild(t, string(layoutOf(t, info.ID))).Track
		if rebuilt.Info != info || rebuilt.Length != committed.Length || len(rebuilt.Scenery) != len(committed.Scenery) {
			t.Fatalf("%s: the layout gives %v, %v m and %d props; the committed data has %v m and %d",
				info.ID, rebuilt.Info, rebuilt.Length, len(rebuilt.Scenery), committed.Length, len(committed.Scenery))
		}
		for i, s := range rebuilt.Stations {
			want := committed.Stations[i]
			if miss := s.Pos.Sub(want.Pos).Len() + (s.Height - want.Height).Abs(); miss > fixed.One/20 || s.Flags != want.Flags {
				t.Fatalf("%s: station %d is %v m from the committed one, with flags %b for %b", info.ID, i, miss, s.Flags, want.Flags)
			}
		}
	}
}

func TestRacingLineBeatsTheCentreline(t *testing.T) {
	for _, info := range track.Builtins() {
		solved, centred := builtin(t, info.ID), builtin(t, info.ID)
		for i := range centred.Stations {
			s := &centred.Stations[i]
			s.LineCurvature, s.LineStep = s.Curvature, track.Spacing
		}
		if plain := centred.Solve(info.Class.Limits()).LapTime; solved.LapTime > plain*97/100 {
			t.Errorf("%s: the line takes %v s and the centreline %v s, want 3%% less", info.ID, solved.LapTime, plain)
		}
	}
}

func BenchmarkBuildMountain(b *testing.B) {
	source := string(layoutOf(b, "mountain"))
	for b.Loop() {
		mustBuild(b, source)
	}
}
