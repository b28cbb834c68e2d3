package trials_test

import (
	"testing"

	"github.com/retick/retick/replay/board"
)

// The sample is what the second release left in a stand-in for a browser, after Ada had published a time. Never record
// it again.
func TestWhatTheSecondReleaseStoredOpens(t *testing.T) {
	inWorld(t, func(t *testing.T, s *server) {
		const name, key = "speedway-formula", "IJNX6V7ABFVKGIVCP4NSSUEFO2"
		browser, _ := s.NewTabFrom("v0.2.0", shortTrial)
		ada := s.open(browser)
		ada.reader.Sees("0:37.16")
		ada.reader.Press("Publish")
		ada.reader.Sees("You are 1st of 1")
		if own, err := s.ledger.Standing(t.Context(), name, key, board.Query{}); err != nil || own.Own == nil || own.Own.Name != "Ada" {
			t.Errorf("her browser's key has the row %+v, with error %v", own.Own, err)
		}
	})
}
