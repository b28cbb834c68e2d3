package track

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/retick/retick/core/fixed"
	"github.com/retick/retick/core/yardstick"
)

func builtin(t testing.TB, id string) *Track {
	t.Helper()
	track, err := Builtin(id)
	if err != nil {
		t.Fatal(err)
	}
	return track
}

func eachBuiltin(t *testing.T, test func(*testing.T, *Track)) {
	for _, info := range Builtins() {
		t.Run(info.ID, func(t *testing.T) { test(t, builtin(t, info.ID)) })
	}
}

func TestBuiltinsAreListed(t *testing.T) {
	files, err := builtinFiles.ReadDir("builtin")
	if err != nil || len(files) != len(Builtins()) {
		t.Errorf("%d files for %d tracks: %v", len(files), len(Builtins()), err)
	}
	for _, info := range Builtins() {
		if got := builtin(t, info.ID).Info; got != info {
			t.Errorf("%v is listed as %v", got, info)
		}
	}
	if _, err := Builtin("../oval"); err == nil || !strings.Contains(err.Error(), "oval, fairground") {
		t.Errorf("an unknown id gives %v", err)
	}
}

func TestKartTracksHoldEveryFeature(t *testing.T) {
	var flags Flags
	var counts [FeatureKinds]int
	for _, id := range []string{"fairground", "airfield", "harbour"} {
		track := builtin(t, id)
		if !track.HasPit() || len(track.Coins) < 12 {
			t.Errorf("%s has %d coins, and pit lane %t", id, len(track.Coins), track.HasPit())
		}
		for kind := range FeatureKinds {
			counts[kind] += len(*track.Features(kind))
		}
		for _, s := range track.Stations {
			flags |= s.Flags
		}
	}
	if want := Bridge | Tunnel | Hangar; flags&want != want || slices.Contains(counts[:], 0) {
		t.Errorf("flags %b and feature counts %v", flags, counts)
	}
}

func TestLocateUndoesWorld(t *testing.T) {
	eachBuiltin(t, func(t *testing.T, track *Track) {
		random := rand.New(rand.NewPCG(1, 1))
		for range 5000 {
			want := track.Spot(fixed.Num(random.Int64N(int64(track.Length))), 0)
			low, high := track.Walls(want, 0)
			want.Offset = fixed.Lerp(low, high, fixed.Num(random.Int64N(int64(fixed.One))))
			hint := track.Spot(want.Progress+fixed.FromInt(random.Int32N(13)-6), 0).Station
			got := track.Locate(track.World(want), hint)
			if track.Gap(got.Progress, want.Progress).Abs() > fixed.One/50 || (got.Offset-want.Offset).Abs() > fixed.One/50 {
				t.Fatalf("from station %d got %+v, want %+v", hint, got, want)
			}
		}
	})
}

func TestLocateKeepsToItsOwnLevel(t *testing.T) {
	track := builtin(t, "fairground")
	var over, under int32
	nearest := MaxWall
	for i, a := range track.Stations {
		for j, b := range track.Stations {
			if d := a.Pos.Sub(b.Pos).Len(); a.Height > b.Height+5*fixed.One && d < nearest {
				over, under, nearest = int32(i), int32(j), d
			}
		}
	}
	pos := track.Stations[over].Pos
	top, bottom := track.Height(track.Locate(pos, over-3)), track.Height(track.Locate(pos, under-3))
	if nearest > Spacing || top-bottom < 5*fixed.One {
		t.Errorf("the roads pass %v m apart, at heights %v and %v", nearest, top, bottom)
	}
}

func TestNearListsEveryFeatureInReach(t *testing.T) {
	eachBuiltin(t, func(t *testing.T, track *Track) {
		for progress := fixed.Num(0); progress < track.Length; progress += fixed.One * 7 / 10 {
			near := track.Near(track.Spot(progress, 0).Station)
			for kind := range FeatureKinds {
				for _, f := range *track.Features(kind) {
					listed := slices.Contains(near, f)
					if !listed && track.Covers(&f, progress, f.Offset, NearReach) || listed && !track.Covers(&f, progress, f.Offset, NearReach+Spacing) {
						t.Fatalf("at %v, %+v is listed: %t", progress, f, listed)
					}
				}
			}
		}
	})
}

func TestPitLineIsSmoothAndClearOfWalls(t *testing.T) {
	eachBuiltin(t, func(t *testing.T, track *Track) {
		pit := track.Pit
		last := track.PitLine(pit.Fork - Spacing)
		for along := -Spacing; track.HasPit() && along < track.Wrap(pit.Merge-pit.Fork)+Spacing; along += fixed.Half {
			progress := track.Wrap(pit.Fork + along)
			spot := track.Spot(progress, track.PitLine(progress))
			low, high := track.Walls(spot, last)
			if spot.Offset < low+fixed.One || spot.Offset > high-fixed.One || (spot.Offset-last).Abs() > fixed.One/4 || track.Surface(spot) != Asphalt {
				t.Fatalf("%+v after %v, between %v and %v, on %v", spot, last, low, high, track.Surface(spot))
			}
			if track.InPit(spot.Station, spot.Offset) != track.Between(progress, pit.Entry, pit.Exit) || track.InPit(spot.Station, 0) {
				t.Fatalf("InPit is wrong at %+v", spot)
			}
			last = spot.Offset
		}
	})
}

func TestPitWallHoldsFromBothSides(t *testing.T) {
	track := builtin(t, "harbour") // its pits are on the right
	if low, _ := track.Walls(track.Spot(0, track.Pit.Lane), 0); low != track.Pit.Wall+PitWallHalfWidth {
		t.Errorf("from the road, the right wall is at %v", low)
	}
	if _, high := track.Walls(track.Spot(0, 0), track.Pit.Lane); high != track.Pit.Wall-PitWallHalfWidth {
		t.Errorf("from the lane, the left wall is at %v", high)
	}
}

// line returns a level racing line of 1,000 m with a curvature at each station.
func line(curvature func(station int) fixed.Num) *Track {
	track := &Track{Stations: make([]Station, 500)}
	for i := range track.Stations {
		track.Stations[i] = Station{LineStep: Spacing, LineCurvature: curvature(i)}
	}
	return track
}

func TestSolveAgreesWithMechanics(t *testing.T) {
	const one = fixed.One
	circle := line(func(int) fixed.Num { return one / 64 })
	oneCorner := line(func(i int) fixed.Num { return one / 4 * fixed.Num(max(0, 1-i)) })
	straight := line(func(int) fixed.Num { return 0 })
	for name, c := range map[string]struct {
		track  *Track
		limits Limits
		want   float64
	}{
		"grip":      {circle, Limits{TopSpeed: 90 * one, Grip: 16 * one}, 1000 / math.Sqrt(16*64)},
		"downforce": {circle, Limits{TopSpeed: 90 * one, Grip: 16 * one, AeroGrip: 50 * one}, 1000 / math.Sqrt(16/(1.0/64-0.005))},
		"yaw rate":  {circle, Limits{TopSpeed: 90 * one, Grip: 16 * one, YawRate: one / 4}, 1000.0 / 16},
		"drag":      {straight, Limits{TopSpeed: 51 * one, Accel: 20 * one, Power: 500 * one, Drag: 40 * one}, 1000.0 / 50},
		// From 10 to 30 m/s takes 4 s and 80 m, and back again 2 s and 40 m.
		"braking": {oneCorner, Limits{TopSpeed: 30 * one, Grip: 25 * one, Accel: 5 * one, Brake: 10 * one}, 6 + 880.0/30},
	} {
		if got := c.track.Solve(c.limits).LapTime.Float(); math.Abs(got/c.want-1) > 0.002 {
			t.Errorf("%s: the lap takes %.3f s, want %.3f", name, got, c.want)
		}
	}
}

// BenchmarkLocate is what one racer asks of the track in a tick.
func BenchmarkLocate(b *testing.B) {
	for _, id := range []string{"oval", "mountain"} {
		b.Run(id, func(b *testing.B) {
			track := builtin(b, id)
			var lap []fixed.Vec
			for progress := fixed.Num(0); progress < track.Length; progress += fixed.Half {
				lap = append(lap, track.Place(progress, track.At(progress).Line).Pos)
			}
			var spot Spot
			for i := 0; b.Loop(); i++ {
				if i == len(lap) {
					i = 0
				}
				spot = track.Locate(lap[i], spot.Station)
				_, _, _ = track.Height(spot), track.Surface(spot), track.Near(spot.Station)
			}
			yardstick.Report(b)
		})
	}
}

func BenchmarkDecode(b *testing.B) {
	for _, id := range []string{"oval", "mountain"} {
		b.Run(id, func(b *testing.B) {
			for b.Loop() {
				builtin(b, id)
			}
			yardstick.Report(b)
		})
	}
}
