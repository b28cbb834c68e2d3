package menu_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/transport/room/menu"
)

var picks = menu.Picks{
	{Name: "Map", Options: []string{"Dunes", "Docks"}, Default: 1},
	{Name: "Team", Options: []string{"Red", "Blue"}, Spread: true},
	{Name: "Hat", Options: []string{"Cap", "Fez", "Crown"}, Unique: true},
}

func TestCompletingChoices(t *testing.T) {
	others := [][]byte{{0, 0, 0}, nil, {255, 0, 2}}
	for chosen, want := range map[string]string{
		"": "[1 1 1]", "\x00\x00": "[0 0 1]", "\x02": "Map has no option 2", "\x00\x00\x02": "Crown is taken", "\x00\x00\x01\x00": "3 things to pick, not 4",
	} {
		if got := fmt.Sprint(picks.Complete(menu.Choices(chosen), others)); !strings.Contains(got, want) {
			t.Errorf("%q gives %s", chosen, got)
		}
	}
}

func TestAMenuThatCannotWorkIsRefused(t *testing.T) {
	for want, pick := range map[string]menu.Pick{"0 options": {}, "default": {Options: []string{"a"}, Default: 1}, "each of 4": picks[2]} {
		if err := (menu.Menu{Player: menu.Picks{pick}}).Check(4); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v", pick, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	data, _ := wire.Marshal(menu.Menu{Player: picks})
	f.Add(data, []byte{1})
	f.Fuzz(func(t *testing.T, data, chosen []byte) {
		read, _ := menu.Read(data)
		if complete, err := read.Player.Complete(chosen, [][]byte{data}); err == nil && len(complete) != len(read.Player) {
			t.Errorf("%v for %+v", complete, read)
		}
	})
}
