package flow

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/racing/internal/route"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/sim/track"
)

// FileName returns the name to save a recording under.
func FileName(r online.Recording) string {
	return cmp.Or(r.Name, "retick-"+cmp.Or(r.ID, "race")+".rtk")
}

// OpenFile opens a file that the player has picked or dropped. It goes by what the file holds, and by its name only to
// say what is wrong with one that holds nothing known.
func (f *Flow) OpenFile(name string, data []byte) {
	if f.Page() == RacePage {
		f.Say("Leave the race to open a file.")
		return
	}
	_, err := replay.Parse(data)
	isReplay := len(data) > 0 && !errors.Is(err, replay.ErrNotReplay)
	owner, owned := kindWith(func(kind Kind) bool { return kind.Holds != nil && kind.Holds(data) })
	advice, known := adviceFor(name, data), isReplay || owned || track.IsCompiled(data)
	named := func(extension string) bool {
		return !known && extension != "" && strings.HasSuffix(strings.ToLower(name), extension)
	}
	if !owned {
		owner, owned = kindWith(func(kind Kind) bool { return named(kind.Extension) })
	}
	switch {
	case !known && advice != "":
		f.Complain("The file must be converted first", errors.New(name+": "+advice))
	case owned && f.Visit != nil:
		f.Say("Leave the room to open that file.")
	case owned:
		f.Client.CloseTheatre()
		f.Show(owner.Name, "")
		f.screen.OpenFile(name, data)
	case track.IsCompiled(data) || named(track.Extension):
		if err := f.useTrack(data); err != nil {
			f.Complain("The track cannot be used", fmt.Errorf("%s: %w", name, err))
		}
	case isReplay || named(".rtk"):
		f.Watch(online.Recording{File: data, Name: name}, route.Replay{})
	default:
		f.Complain("The file cannot be opened", errors.New(name+": it is not a replay, a track or a saved game"))
	}
}

// adviceFor names the command that turns a text file into one that the page can open. The page has no room for the
// programs themselves.
func adviceFor(name string, data []byte) string {
	text := bytes.TrimLeft(data[:min(len(data), 1<<16)], "\ufeff \t\r\n")
	holds := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
	}
	build := "Make a track of it with: retick track build FILE -o my" + track.Extension
	switch lower := strings.ToLower(name); {
	case holds(`"FeatureCollection"`, `"Feature"`, `"LineString"`, `"MultiLineString"`, `"Polygon"`):
		return "it is GeoJSON. " + build
	case holds("<gpx", "<kml"):
		return "it is a GPX or KML map. " + build
	case bytes.HasPrefix(text, []byte("{")) && holds(`"seed"`):
		return "it is a replay as JSON. Make a replay of it with: retick replay import FILE -o race.rtk"
	case strings.HasSuffix(lower, ".csv") || strings.HasSuffix(lower, ".track") || holds("\nstraight "):
		return "it is a track's layout or centreline. " + build
	default:
		return ""
	}
}
