package core

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"
)

// Revision numbers a game's rules, from 1. A change of behaviour takes a new one, and the rules go on serving the
// older ones, so that old replays rerun.
type Revision uint16

// Spec is all of a match but its frames. It travels to every player, and heads the replay.
type Spec struct {
	Game     string   `msgpack:"game"`
	Revision Revision `msgpack:"revision"`
	TickRate int      `msgpack:"tick_rate"`
	Seed     uint64   `msgpack:"seed"`
	Seats    int      `msgpack:"seats"`
	// Setup is the game's setup struct in msgpack.
	Setup  []byte `msgpack:"setup"`
	Assets Assets `msgpack:"assets,omitempty"`
	// Names are for display, one for each of the first seats. The rules never see them.
	Names []string `msgpack:"names,omitempty"`
	// Speed is how fast the match is played, in percent of TickRate. Zero means 100. The rules never see it.
	Speed int `msgpack:"speed,omitempty"`
	// Build names the deployed rules that ran the match, so that a server can rerun it after they have changed. A room
	// sets it, and the rules never see it. It is empty for a match that no server or page ran.
	Build string `msgpack:"build,omitempty"`
}

// The slowest and the fastest [Spec.Speed].
const MinSpeed, MaxSpeed = 10, 1000

const maxBuildBytes = 32

// TicksPerSecond returns how many ticks the match plays in a second of real time: the tick rate at the match's
// speed, rounded to a whole number from 1 to [MaxTickRate].
func (s Spec) TicksPerSecond() int {
	return min(max((s.TickRate*cmp.Or(s.Speed, 100)+50)/100, 1), MaxTickRate)
}

// Check reports the first limit that the spec breaks.
func (s *Spec) Check() error {
	assetBytes := 0
	for _, asset := range s.Assets {
		assetBytes += len(asset)
	}
	nameBytes := len(s.Game)
	for _, name := range s.Names {
		nameBytes = max(nameBytes, len(name))
	}
	for _, limit := range []struct {
		what             string
		value, low, high int
	}{
		{"the number of seats", s.Seats, 1, MaxSeats},
		{"the tick rate", s.TickRate, 1, MaxTickRate},
		{"the speed in percent", cmp.Or(s.Speed, 100), MinSpeed, MaxSpeed},
		{"the size of the setup", len(s.Setup), 0, MaxSetupBytes},
		{"the number of assets", len(s.Assets), 0, MaxAssets},
		{"the size of the assets", assetBytes, 0, MaxAssetBytes},
		{"the number of names", len(s.Names), 0, s.Seats},
		{"the length of a name", nameBytes, 0, MaxNameBytes},
	} {
		if limit.value < limit.low || limit.value > limit.high {
			return fmt.Errorf("%s is %d, and must be from %d to %d", limit.what, limit.value, limit.low, limit.high)
		}
	}
	if len(s.Build) > maxBuildBytes || strings.Trim(s.Build, "0123456789abcdefghijklmnopqrstuvwxyz") != "" {
		return fmt.Errorf("the name of the build must be up to %d digits and small letters", maxBuildBytes)
	}
	return nil
}

// AssetID names an asset by its SHA-256. A setup refers to an asset with one.
type AssetID [sha256.Size]byte

// AssetIDOf returns the name of an asset.
func AssetIDOf(asset []byte) AssetID { return sha256.Sum256(asset) }

// IsZero reports whether the id names nothing. An encoded setup then leaves it out.
func (id AssetID) IsZero() bool { return id == AssetID{} }

// Assets are bytes that a match needs and never changes, such as a player's own map.
type Assets [][]byte

// Get finds an asset by name.
func (a Assets) Get(id AssetID) ([]byte, bool) {
	for _, asset := range a {
		if AssetIDOf(asset) == id {
			return asset, true
		}
	}
	return nil, false
}
