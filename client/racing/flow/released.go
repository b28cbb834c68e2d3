package flow

// This file reads what a tab of the first release stored, for one that reloads into this version.

import (
	"strconv"

	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/transport/room/message"
)

const releasedPlaceKey, releasedRaceKey = "place", "interrupted"

type releasedPlace struct {
	Code    string            `msgpack:"code"`
	Role    message.Role      `msgpack:"role"`
	Devices []controls.Device `msgpack:"devices"`
	Token   string            `msgpack:"token"`
}

// takeReleasedPlace returns, once, the seat that the tab had in a room.
func (f *Flow) takeReleasedPlace(code string, role message.Role) releasedPlace {
	was := storage.Load(f.tab, releasedPlaceKey, releasedPlace{})
	if f.tab.Remove(releasedPlaceKey); was.Code != code || was.Role != role {
		return releasedPlace{}
	}
	return was
}

// takeReleasedRace returns, once, the solo race that was under way, or nil.
func (f *Flow) takeReleasedRace() *note {
	was := storage.Load(f.tab, releasedRaceKey, struct {
		Race          scene.Kept `msgpack:"race"`
		InSeason      bool       `msgpack:"in_season"`
		SeasonSession int        `msgpack:"season_session"`
	}{})
	if f.tab.Remove(releasedRaceKey); was.Race.Room == nil || was.InSeason != (f.lastStop().screen == ChampionshipPage) {
		return nil
	}
	if was.InSeason {
		return &note{Solo: was.Race, Tag: strconv.Itoa(was.SeasonSession)}
	}
	return &note{Solo: was.Race}
}
