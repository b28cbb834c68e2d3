package direct

import "github.com/retick/retick/transport/internal/meeting"

// ForgeCopy returns a saved room under another key, which claims to be far ahead.
func ForgeCopy(data []byte) []byte {
	var s saved
	if err := meeting.Decode(data, &s); err != nil {
		panic(err)
	}
	s.Copy.Key, s.Copy.Progress = []byte("a guess"), 1<<60
	return meeting.Encode(&s)
}
