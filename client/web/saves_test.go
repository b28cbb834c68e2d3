package web_test

import (
	"testing"
	"time"

	"github.com/retick/retick/client/internal/clienttest"
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/web"
)

// saveAndGo has two players save their match and go back to the title page. It returns the match's link.
func saveAndGo(w *clienttest.World) (ada, bob visitor, link string) {
	w.KeepSaves()
	ada, bob = visit(w, w.NewTab("/"), web.Options{}), visit(w, w.NewTab("/"), web.Options{})
	ada.Type("Your name", "Ada")
	ada.press("Create a room")
	ada.Sees("Room PQRB")
	bob.Type("Your name", "Bob")
	bob.Type("Room code", "PQRB")
	bob.press("Join", "Ready")
	w.Run(time.Second)
	ada.press("Start", "Menu", "Save for another day")
	bob.Sees("The match was saved")
	link = bob.Client.Status().Link
	ada.press("Leave")
	bob.press("Leave")
	return ada, bob, link
}

func (v visitor) goOn() {
	v.Sees("Go on with a saved match")
	v.press("Ada, Bob · " + v.Client.SavedMatches()[0].SavedAt.Format("2 Jan 15:04"))
}

func TestAMatchIsSavedAndGoesOnFromTheTitlePage(t *testing.T) {
	inWorld(t, func(t *testing.T, w *clienttest.World) {
		ada, bob, link := saveAndGo(w)
		bob.Type("Your name", "Robert")
		bob.goOn()
		bob.Sees("The saved match goes on when everyone is back. Waiting for Ada.")
		elsewhere := visit(w, w.NewTab(link), web.Options{})
		bob.Sees("What a walk")
		if seats := [2]int{elsewhere.Client.Lobby().Own()[0].Seat, bob.Client.Lobby().Own()[0].Seat}; seats != [2]int{0, 1} {
			t.Errorf("they are in seats %v", seats)
		}
		if left := bob.Client.SavedMatches(); len(left) > 0 {
			t.Errorf("a match that is over is still offered: %v", left)
		}

		w.ForgetSaves()
		ada.goOn()
		ada.Sees("No such room")
		if ada.Shows("Go on with a saved match") {
			t.Error("a match that has gone is still offered")
		}
	})
}

func TestASavedMatchCanBeForgotten(t *testing.T) {
	inWorld(t, func(t *testing.T, w *clienttest.World) {
		ada, _, _ := saveAndGo(w)
		ada.press("Forget Ada, Bob · "+ada.Client.SavedMatches()[0].SavedAt.Format("2 Jan 15:04"), "Forget it")
		if ada.Shows("Go on with a saved match") {
			t.Error("it is still offered")
		}
	})
}

func TestTheLeaderNeedNotWaitForEveryoneToComeBack(t *testing.T) {
	inWorld(t, func(_ *testing.T, w *clienttest.World) {
		ada, _, _ := saveAndGo(w)
		ada.goOn()
		ada.press("Go on without them")
		ada.Sees("What a walk")
	})
}

func TestThePagesTicketGoesToItsOwnServerAlone(t *testing.T) {
	inWorld(t, func(t *testing.T, w *clienttest.World) {
		tab := w.NewTab("/")
		tab.Ticket = "a ticket"
		ada := visit(w, tab, web.Options{})
		for _, step := range [][2]string{{clienttest.Origin, "a ticket"}, {"http://other.test", ""}, {clienttest.Origin, "a ticket"}} {
			ada.Client.Follow(step[0] + online.Link{}.Path())
			ada.Client.Upload([]byte("a file"), func(string) {})
			w.Run(time.Second)
			if sent := *tab.Posted.Load(); sent != step[1] {
				t.Errorf("%s was sent %q", step[0], sent)
			}
		}
	})
}
