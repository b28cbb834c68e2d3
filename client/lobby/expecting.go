package lobby

import (
	"strings"

	"github.com/retick/retick/transport/room/message"
)

// Expecting says what a room that starts by itself is waiting for: one that was booked, or that goes on from a saved
// match. It returns "" for any other, and for one that has no match to come.
func Expecting(view *message.View) string {
	if view.Booked && view.Matches > 0 {
		if last := len(view.Results) - 1; last >= 0 && view.Results[last].More {
			return "The next match starts in a moment."
		}
		return ""
	}
	var missing []string
	for _, player := range view.Players {
		if member, _ := view.Member(player.Member); !member.Connected {
			missing = append(missing, player.Name)
		}
	}
	switch names := strings.Join(missing, ", "); {
	case !view.Booked && !view.Resuming:
		return ""
	case missing == nil:
		return "Everyone is here."
	case view.Resuming:
		return "The saved match goes on when everyone is back. Waiting for " + names + "."
	default:
		return "The match starts by itself. Waiting for " + names + "."
	}
}
