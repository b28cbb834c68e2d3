package room_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/pad"
	"github.com/retick/retick/transport/room/message"
)

func namesIn(view *message.View) (names string) {
	for _, player := range view.Players {
		names += player.Name
	}
	return names
}

func TestRemovingOnePlayerOfAScreenLeavesTheRest(t *testing.T) {
	w := newParty(t)
	ada, screen := w.player("A"), w.screen(message.Entrant{Name: "B"}, message.Entrant{Name: "C"})
	phone := w.pad(pad.Config{Player: message.Entrant{Name: "D"}})
	w.settle()
	players := ada.View().Players
	phone.RemovePlayer(players[1].ID)
	w.denied(phone.Link, message.NotLeader)
	ada.RemovePlayer(players[1].ID)
	ada.RemovePlayer(players[1].ID)
	w.settle()
	equal(t, "the players", namesIn(screen.View()), "ACD")
	screen.RemovePlayer(players[0].ID)
	w.denied(screen.Link, message.NotLeader)
	screen.RemovePlayer(players[3].ID)
	w.refused(phone.Link, message.Removed)

	w.start(ada.Link, 600)
	ada.RemovePlayer(players[2].ID)
	w.denied(ada.Link, message.WrongPhase)
	ada.RemovePlayer(players[0].ID)
	w.denied(ada.Link, message.Invalid)
}

func TestAPhoneThatIsPutDownHoldsNothingUp(t *testing.T) {
	w := newParty(t)
	screen, first, second := w.screen(), w.pad(pad.Config{}), w.pad(pad.Config{})
	leaders := func() string { return fmt.Sprint(screen.Leads(), first.Leads(), second.Leads()) }
	first.SetIdle(true)
	w.run(time.Second)
	equal(t, "after a glance away, those who lead", leaders(), "true true false")
	w.idle(10 * time.Second)
	equal(t, "those who lead", leaders(), "true false true")

	second.SetIdle(true)
	w.unplug(first.Link)
	w.plug(first.Link)
	w.idle(10 * time.Second)
	equal(t, "with both put down, those who lead", leaders(), "true false true")
	screen.StartLesson()
	w.untilTick(1)
	screen.Stop()
	w.until("the result", time.Minute, func() bool { return screen.View().Result() != nil })
	screen.RemovePlayer(screen.View().Players[1].ID)
	w.refused(second.Link, message.Removed)
}

func TestASpareTokenTakesOnlyASeatThatIsVacant(t *testing.T) {
	w := newWorld(t)
	first := w.player("Cy")
	second := w.join(play.Config{Name: "Cy", Spares: []string{first.Token()}})
	w.start(first.Link, 600)
	spares := []string{"unknown", first.Token(), second.Token()}
	second.Close()
	w.settle()
	third := w.join(play.Config{Name: "Cy", Spares: spares})
	w.settle()
	equal(t, "the players and the seats", fmt.Sprint(namesIn(third.View()), first.Seats(), third.Seats()), "CyCy 2[0] [1]")
}
