package keep

import (
	"strconv"
	"testing"
)

func TestTheOldestJournalsGiveWay(t *testing.T) {
	for size, want := range map[int]int{1: maxJournals, maxBytes / 3: 4} {
		var r Room
		data := make([]byte, size)
		for i := range 40 {
			r.Open(strconv.Itoa(i)).Data = data
		}
		if len(r.journals) != want || r.Last().ID != "39" || r.Journal(strconv.Itoa(40-want)) == nil {
			t.Errorf("of journals of %d bytes, %d are kept", size, len(r.journals))
		}
	}
}
