package parts

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"sync"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim/track"
	"github.com/retick/retick/sim/track/trackmap"
)

// Track is a track as a picker shows it. Outline is a CSS image.
type Track struct{ Name, Length, Outline string }

// tracks holds those made so far, by id or by hash.
var tracks sync.Map

// BuiltinTrack describes a track by its id.
func BuiltinTrack(id string) Track {
	return trackOf(id, func() (*track.Track, error) { return track.Builtin(id) })
}

// OwnTrack describes a track's file.
func OwnTrack(file []byte) Track {
	sum := core.AssetIDOf(file)
	return trackOf(string(sum[:]), func() (*track.Track, error) { return track.Decode(file) })
}

func trackOf(key string, load func() (*track.Track, error)) Track {
	if known, found := tracks.Load(key); found {
		return known.(Track)
	}
	t, err := load()
	if err != nil {
		return Track{Name: err.Error()}
	}
	made := Track{
		Name: cmp.Or(t.Name, t.ID), Length: fmt.Sprintf("%.1f km", t.Length.Float()/1000),
		Outline: `url("data:image/svg+xml;base64,` + base64.StdEncoding.EncodeToString(trackmap.Outline(t)) + `")`,
	}
	tracks.Store(key, made)
	return made
}

// Map returns the track's outline.
func (t Track) Map() ui.Node { return ui.New("i.map").WithStyle("--map", t.Outline) }

// Card returns a button that picks the track. Put such cards in a div of class "tracks".
func (t Track) Card(picked bool, press func()) ui.Node {
	card := ui.New("button.track", t.Map(), ui.Text("b", t.Name), ui.Text("small", t.Length))
	card.OnPress = press
	return card.With("type", "button").With("aria-label", t.Name).With("aria-pressed", fmt.Sprint(picked))
}
