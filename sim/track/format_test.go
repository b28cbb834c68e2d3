package track

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"hash/crc32"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/retick/retick/core/fixed"
)

func TestEncodeUndoesDecode(t *testing.T) {
	eachBuiltin(t, func(t *testing.T, track *Track) {
		if again, err := Decode(Encode(track)); err != nil || !reflect.DeepEqual(again, track) {
			t.Errorf("the track changed: %v", err)
		}
	})
}

func TestAnyDamageIsRefused(t *testing.T) {
	file := Encode(builtin(t, "oval"))
	for i := range file {
		flipped := slices.Clone(file)
		flipped[i] ^= 1 << (i % 8)
		for _, damaged := range [][]byte{file[:i], flipped} {
			if _, err := Decode(damaged); err == nil {
				t.Fatalf("damage at byte %d passed", i)
			}
		}
	}
}

// wrapped makes a file with a good checksum around any body.
func wrapped(version byte, body []byte) []byte {
	file := bytes.NewBuffer(append([]byte(magic), version))
	deflater, _ := flate.NewWriter(file, flate.BestSpeed)
	_, _ = deflater.Write(body)
	_ = deflater.Close()
	return binary.LittleEndian.AppendUint32(file.Bytes(), crc32.ChecksumIEEE(file.Bytes()))
}

func TestBadFilesSayWhy(t *testing.T) {
	body, _ := unwrap(Encode(builtin(t, "oval")))
	spoilt := func(spoil func(*Track)) []byte {
		track := builtin(t, "harbour")
		spoil(track)
		return Encode(track)
	}
	for fault, file := range map[string][]byte{
		"not a compiled track": []byte("straight 100"),
		"needs a newer":        wrapped(FormatVersion+1, body),
		"the limit is":         append([]byte(magic), make([]byte, MaxFileSize)...),
		"inflates to more":     wrapped(FormatVersion, make([]byte, maxBodySize+1)),
		"ends within":          wrapped(FormatVersion, body[:len(body)/2]),
		"after its end":        wrapped(FormatVersion, append(slices.Clip(body), 0)),
		"its id":               spoilt(func(t *Track) { t.ID = "a/b" }),
		"one line of text":     spoilt(func(t *Track) { t.Name = "a\x1b[2J" }),
		"the least is 200 m":   spoilt(func(t *Track) { t.Stations = t.Stations[:3] }),
		"not 2 m apart":        spoilt(func(t *Track) { t.Stations = slices.Delete(t.Stations, 9, 10) }),
		"beyond the limit":     spoilt(func(t *Track) { t.Stations[9].Pos.X = 1 << 40 }),
		"slope":                spoilt(func(t *Track) { t.Stations[9].Height += fixed.One }),
		"racing line":          spoilt(func(t *Track) { t.Stations[9].Line = 20 * fixed.One }),
		"steps sideways":       spoilt(func(t *Track) { t.Stations[9].Edges[Left].Wall += 9 * fixed.One }),
		"centre of the corner": spoilt(func(t *Track) {
			for i := range t.Stations {
				t.Stations[i].Edges[Right].Wall = 30 * fixed.One
			}
		}),
		"checkpoint 3":       spoilt(func(t *Track) { t.Checkpoints[3] = 0 }),
		"too few":            spoilt(func(t *Track) { t.Class = Circuit }),
		"grid place 1":       spoilt(func(t *Track) { t.Grid[0].Progress = t.Length }),
		"must be in order":   spoilt(func(t *Track) { t.Pit.Entry = t.Pit.Fork }),
		"does not fit":       spoilt(func(t *Track) { t.Pit.Wall = 0 }),
		"number of coin":     spoilt(func(t *Track) { t.Coins = slices.Repeat(t.Coins, 2) }),
		"ramp 1 is outside":  spoilt(func(t *Track) { t.Ramps[0].Progress = -fixed.One }),
		"prop kind":          spoilt(func(t *Track) { t.Scenery[0].Kind = propKindCount }),
		"prop 1 has no size": spoilt(func(t *Track) { t.Scenery[0].Width = 0 }),
	} {
		if _, err := Decode(file); err == nil || !strings.Contains(err.Error(), fault) {
			t.Errorf("got %v, want %q", err, fault)
		}
	}
}

// FuzzDecode mutates the body, since a mutated file would stop at the checksum.
func FuzzDecode(f *testing.F) {
	for _, id := range []string{"oval", "harbour"} {
		body, _ := unwrap(Encode(builtin(f, id)))
		f.Add(body, int64(0), int64(0))
		f.Add(body, int64(math.MaxInt64), int64(math.MinInt64))
	}
	f.Fuzz(func(t *testing.T, body []byte, x, y int64) {
		_, _ = unwrap(body)
		track, err := parse(body)
		if err != nil {
			return
		}
		for i := range track.Stations {
			spot := track.Locate(fixed.Vec{X: fixed.Num(x), Y: fixed.Num(y)}, int32(i))
			if spot.Progress < 0 || spot.Progress >= track.Length || track.Spot(spot.Progress, spot.Offset) != spot {
				t.Fatalf("located at %+v on %v m", spot, track.Length)
			}
			spot = track.Spot(fixed.Num(i)*Spacing+fixed.One, 0)
			for _, last := range []fixed.Num{0, track.PitLine(spot.Progress)} {
				if low, high := track.Walls(spot, last); high-low < MinCorridor {
					t.Fatalf("the walls at %+v are at %v and %v", spot, low, high)
				}
			}
		}
	})
}
