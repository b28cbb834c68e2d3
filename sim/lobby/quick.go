package lobby

import (
	"crypto/rand"
	"slices"
	"time"

	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/sim/track"
	"github.com/retick/retick/transport/room/quick"
)

// QuickRace is the one kind of race with strangers, so that few players are not spread over many queues. Its wait
// leaves time to connect and load within ten seconds.
var QuickRace = quick.Mode{
	Name: "race", Title: "Quick race", Players: sim.MaxSeats, Wait: 6 * time.Second,
	Arrange: func([]quick.Player) []byte { return picks.Encode(QuickPicks()) },
}

// QuickPicks returns those of a quick race: karts, on a track drawn by lot.
func QuickPicks() picks.Race {
	tracks := slices.DeleteFunc(track.Builtins(), func(t track.Info) bool { return t.Class != track.Kart })
	race := picks.DefaultRace()
	var lot [1]byte
	_, _ = rand.Read(lot[:]) // It cannot fail.
	race.Track = tracks[int(lot[0])%len(tracks)].ID
	return race
}
