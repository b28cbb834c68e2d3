package track

import (
	"embed"
	"fmt"
	"strings"
)

//go:embed builtin/*.rtrack
var builtinFiles embed.FS

// Builtins lists the built-in tracks in the order that a menu shows them.
func Builtins() []Info {
	return []Info{
		{"oval", "Sunday Oval", Kart},
		{"fairground", "Carnival Eight", Kart},
		{"airfield", "Propwash Field", Kart},
		{"harbour", "Port Lumière", Kart},
		{"esses", "Willow Esses", Circuit},
		{"alpine", "Edelweiss Ring", Circuit},
		{"fjord", "Skarvik Loop", Circuit},
		{"causeway", "Saltwind Causeway", Circuit},
		{"mountain", "Condor Pass", Circuit},
		{"streets", "Tollgate Streets", Circuit},
		{"eight", "Heron Crossing", Circuit},
		{"speedway", "Big Top Speedway", Circuit},
		{"aerodrome", "Kestrel Aerodrome", Circuit},
		{"forest", "Blackpine Run", Circuit},
		{"horseshoe", "Horseshoe Lake", Circuit},
	}
}

// Builtin decodes a built-in track.
func Builtin(id string) (*Track, error) {
	data, err := builtinFiles.ReadFile("builtin/" + id + Extension)
	if err != nil {
		var ids []string
		for _, info := range Builtins() {
			ids = append(ids, info.ID)
		}
		return nil, fmt.Errorf("no built-in track is called %q: there are %s", id, strings.Join(ids, ", "))
	}
	return Decode(data)
}
