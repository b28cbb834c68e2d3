package direct

import (
	"slices"

	"github.com/retick/retick/transport/internal/meeting"
)

// ForgeCopy returns a saved room under another key, which claims to be far ahead.
func ForgeCopy(data []byte) []byte {
	return changeCopy(data, func(u *update) { u.Keys = []string{"a guess"} })
}

// CopyAhead returns a saved room that claims to be far ahead, and to have changed its key so many times more.
func CopyAhead(data []byte, changes int) []byte {
	return changeCopy(data, func(u *update) { u.Keys = append(u.Keys, slices.Repeat([]string{"a guess"}, changes)...) })
}

func changeCopy(data []byte, change func(*update)) []byte {
	var s saved
	if err := meeting.Decode(data, &s); err != nil {
		panic(err)
	}
	s.Copy.Progress = 1 << 60
	change(s.Copy)
	return meeting.Encode(&s)
}

// ClaimRoom has a device host its copy, whoever else hosts.
func ClaimRoom(r Room) { r.(*device).takeOver() }
