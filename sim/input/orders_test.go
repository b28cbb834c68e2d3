package input

import (
	"bytes"
	"slices"
	"testing"
)

// FuzzAcceptCommand holds that a room takes exactly the commands that a player's controls can make.
func FuzzAcceptCommand(f *testing.F) {
	known := [][]byte{{byte(QuitOrder)}, StayOutCommand()}
	for compound := range CompoundCount {
		known = append(known, PitCommand(compound))
	}
	for gear := range MaxGear {
		known = append(known, GearCommand(gear+1))
	}
	for mode := range BatteryModeCount {
		known = append(known, BatteryCommand(mode))
	}
	for _, command := range append(known, nil, GearCommand(0), GearCommand(9), PitCommand(CompoundCount), []byte{byte(TakeOverOrder), 'a'}) {
		f.Add(command)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if want := slices.ContainsFunc(known, func(command []byte) bool { return bytes.Equal(command, data) }); AcceptCommand(data) != want {
			t.Errorf("%x should give %v", data, want)
		}
	})
}
