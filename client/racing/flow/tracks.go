package flow

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/retick/retick/client/racing/internal/parts"
	"github.com/retick/retick/client/racing/internal/wording"
	"github.com/retick/retick/core"
	"github.com/retick/retick/sim/track"
)

// maxOwnTracks is how many of the player's own tracks stay in the picker. The one picked longest ago gives way.
const maxOwnTracks = 4

// ownTrackKey names the file of one of them. The first was picked last.
func ownTrackKey(place int) string {
	return "track" + wording.Either(place == 0, "", "."+strconv.Itoa(place+1))
}

func (f *Flow) loadOwnTracks() {
	f.ownTracks = nil
	for place := range maxOwnTracks {
		if file := f.lasting.Bytes(ownTrackKey(place)); file != nil {
			f.ownTracks = append(f.ownTracks, file)
		}
	}
}

func (f *Flow) keepOwnTrack(file []byte) {
	same := func(other []byte) bool { return slices.Equal(other, file) }
	if f.loadOwnTracks(); slices.IndexFunc(f.ownTracks, same) == 0 {
		return
	}
	tracks := slices.Insert(slices.DeleteFunc(f.ownTracks, same), 0, file)
	f.ownTracks = tracks[:min(len(tracks), maxOwnTracks)]
	for place, kept := range f.ownTracks {
		f.lasting.SetBytes(ownTrackKey(place), kept)
	}
}

// ownTrack returns the track that the player has loaded, if it is the one picked.
func (f *Flow) ownTrack() core.Assets {
	if f.Settings.Race.CustomName == "" || len(f.ownTracks) == 0 {
		return nil
	}
	return core.Assets{f.ownTracks[0]}
}

// TrackChoice is a card of the picker.
type TrackChoice struct {
	parts.Track
	// ID is for PickTrack.
	ID     string
	Picked bool

	file []byte
}

// Tracks lists the built-in tracks of the class that is picked, and then the player's own.
func (f *Flow) Tracks() (choices []TrackChoice) {
	race, assets := f.Picks()
	for _, info := range track.Builtins() {
		if info.Class.String() == race.Class || info.ID == race.Track {
			choices = append(choices, TrackChoice{Track: parts.BuiltinTrack(info.ID), ID: info.ID, Picked: info.ID == race.Track})
		}
	}
	files := assets
	if f.MayPick() {
		files = slices.Concat(assets, f.ownTracks)
	}
	var own []TrackChoice
	for i, file := range files {
		sum := core.AssetIDOf(file)
		if id := fmt.Sprintf("%x", sum[:8]); !slices.ContainsFunc(own, func(c TrackChoice) bool { return c.ID == id }) {
			own = append(own, TrackChoice{parts.OwnTrack(file), id, i < len(assets), file})
		}
	}
	slices.SortFunc(own, func(a, b TrackChoice) int { return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID)) })
	return append(choices, own...)
}

// PickTrack picks one of the Tracks.
func (f *Flow) PickTrack(id string) {
	race, _ := f.Picks()
	for _, choice := range f.Tracks() {
		if choice.ID == id && choice.file == nil {
			race.Track = id
			f.Pick(race, nil)
		} else if choice.ID == id {
			race.Class = ""
			f.Pick(race, core.Assets{choice.file})
		}
	}
}

// useTrack picks a file's track, in the class that it was made for.
func (f *Flow) useTrack(file []byte) error {
	loaded, err := track.Decode(file)
	if err != nil {
		return err
	}
	if !f.MayPick() {
		return errors.New("only the room's leader picks the track")
	}
	race, _ := f.Picks()
	race.Class = ""
	if err := f.pick(race, core.Assets{file}); err != nil {
		return err
	}
	f.Say(wording.Isolated(cmp.Or(loaded.Name, loaded.ID)) + " is the next track.")
	return nil
}
