package matchmaking

import (
	"fmt"
	"slices"
	"strings"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/queuewire"
	"github.com/retick/retick/transport/room/quick"
)

const maxWordLength = 32

// minSecretLength keeps others from guessing a search or a party.
const minSecretLength = 8

// Check says what is wrong with the modes of a game whose rooms take so many players, if anything.
func Check(modes []quick.Mode, seats int) error {
	for i, m := range modes {
		var problem string
		switch {
		case !isWord(m.Name):
			problem = fmt.Sprintf("its name must be 1 to %d small letters, digits and hyphens", maxWordLength)
		case slices.ContainsFunc(modes[:i], func(other quick.Mode) bool { return other.Name == m.Name }):
			problem = "another has its name"
		case m.Players < 1 || m.Players > seats:
			problem = fmt.Sprintf("it has %d Players, and a room takes 1 to %d", m.Players, seats)
		case m.Teams < 0 || m.Players%max(m.Teams, 1) != 0:
			problem = fmt.Sprintf("%d Players do not make %d equal Teams", m.Players, m.Teams)
		case m.Wait < 0 || m.Wait >= searchTime:
			problem = fmt.Sprintf("its Wait must be under %v, when a search is given up", searchTime)
		case m.Fewest < 0 || m.Fewest > m.Players || m.Fewest > 0 && m.Wait == 0:
			problem = "Fewest needs a Wait, and cannot be above Players"
		case m.RatingGap < 0 || m.RatingGapPerSecond < 0 || m.RatingGapPerSecond > 0 && m.RatingGap == 0:
			problem = "RatingGapPerSecond needs a RatingGap, and neither can be negative"
		default:
			continue
		}
		return fmt.Errorf("the quick match mode %q: %s", m.Name, problem)
	}
	return nil
}

// Entry is the first message to the queue.
type Entry = queuewire.Entry[quick.Wish]

// ReadEntry reads a message that may come from anyone.
func ReadEntry(data []byte) (Entry, *transport.Refusal) {
	entry, refusal := queuewire.Decode[Entry](data)
	switch party := entry.Wish.Party; {
	case refusal != nil:
	case !isSecret(entry.Search) || !isWord(entry.Wish.Mode):
		refusal = refuse(transport.Malformed, "That is not a kind of quick match. Check the link.")
	case party != "" && !isSecret(party):
		refusal = refuse(transport.Malformed, "That is not a party's link. Ask your friend for it again.")
	}
	return entry, refusal
}

func isWord(text string) bool {
	return text != "" && len(text) <= maxWordLength && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}

func isSecret(text string) bool { return isWord(text) && len(text) >= minSecretLength }

func refuse(cause transport.Cause, format string, args ...any) *transport.Refusal {
	return &transport.Refusal{Cause: cause, Message: fmt.Sprintf(format, args...)}
}
