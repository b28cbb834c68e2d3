package server

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/retick/retick/transport/room/menu"
)

// Operations are the API's routes, in order.
func (s *Server) Operations() []string { return slices.Sorted(maps.Keys(s.operations())) }

func TestAGamesBytesAreShownAsJSONWhereTheyCanBe(t *testing.T) {
	for data, want := range map[string]string{
		"": "null", `{"winner": 1}`: `{"winner": 1}`, "\x81\xa1a\x92\x01\xc3": `{"a":[1,true]}`, "\x01": `"AQ=="`, "\x81\x01\x01": `"gQEB"`,
	} {
		if got := bytesJSON([]byte(data)); string(got) != want {
			t.Errorf("%q is shown as %s, not %s", data, got, want)
		}
	}
}

func FuzzBooking(f *testing.F) {
	f.Add([]byte(`{"setup":{"a":[1,2.5,{"b":null}]},"players":[{"picks":{"team":"blue"}},{"picks":"AQ=="}]}`))
	f.Add([]byte("\x81\xa1a\x92\x01\xc3"))
	offered := forms{hasMenu: true, player: form(menu.Picks{{Name: "Hat", Options: []string{"None"}}, {Name: "Team", Options: []string{"Red", "Blue"}}})}
	f.Fuzz(func(t *testing.T, data []byte) {
		var asked bookingJSON
		if readJSON(bytes.NewReader(data), &asked) == nil {
			_, _ = offered.booking(&asked)
		}
		if !json.Valid(offered.player.toJSON(data)) || !json.Valid(offered.resultsJSON(data)) {
			t.Error("the JSON is not valid")
		}
	})
}
