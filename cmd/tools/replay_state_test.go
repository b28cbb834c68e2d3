package tools

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/retick/retick/core"
)

func TestTheStateOfAGraphIsValidJSON(t *testing.T) {
	type unit struct {
		Speed  float64
		Target *unit
	}
	type none struct{}
	type units map[string]*unit
	game := core.Must(core.NewGame(core.Info{Name: "test"}, func(*none, core.Opening) units {
		prey := &unit{Speed: math.Inf(1)}
		return units{"a\x00": {0.5, prey}, "b": prey}
	}, func(*units, *none, *core.Frame[none]) {}, func(*units) bool { return false }))
	spec, _ := game.Spec(1, 1, none{})
	match, err := game.Start(spec)
	if err != nil {
		t.Fatal(err)
	}
	got, err := json.Marshal(stateFields{match})
	want := `{"len(State)":2,"[\"a\\x00\"].Speed":0.5,"[\"a\\x00\"].Target":"\u0026[\"b\"]","[\"b\"].Speed":"+Inf","[\"b\"].Target":null}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}
