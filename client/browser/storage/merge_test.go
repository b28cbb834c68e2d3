package storage_test

import (
	"reflect"
	"testing"

	"github.com/retick/retick/client/browser/storage"
)

func TestTwoTabsKeepEachOthersChanges(t *testing.T) {
	type settings struct {
		Name string
		Car  struct{ Colour, Kind int }
		Keys map[string]int
	}
	var store storage.Store
	first, second := settings{Keys: map[string]int{"up": 1, "down": 2}}, settings{Keys: map[string]int{"up": 1, "down": 2}}
	one, two := storage.Share(&store, "settings", &first), storage.Share(&store, "settings", &second)
	if one.Merge(&first); store.Bytes("settings") != nil {
		t.Error("defaults that nobody chose were stored")
	}
	first.Name, first.Car.Colour, first.Keys["left"] = "Ada", 3, 7
	delete(first.Keys, "down")
	one.Merge(&first)
	second.Car.Kind, second.Keys["up"] = 2, 9
	two.Merge(&second)
	one.Merge(&first)

	want := settings{Name: "Ada", Keys: map[string]int{"up": 9, "left": 7}}
	want.Car.Colour, want.Car.Kind = 3, 2
	for _, got := range []settings{first, second, storage.Load(&store, "settings", settings{})} {
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
