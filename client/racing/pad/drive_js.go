package pad

import (
	"fmt"
	"math"
	"strconv"

	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/browser/touch"
	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/client/racing/pad/internal/cockpit"
	"github.com/retick/retick/client/racing/pad/internal/feel"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/lobby/feed"
	"github.com/retick/retick/transport/room/message"
)

type driving struct {
	strip, throttle, brake, hop, item, reset *touch.Zone

	input  input.Input
	racing bool
	lesson cockpit.Lesson
	// shownPhase is the room's phase when the drive page was last drawn.
	shownPhase message.Phase
}

func (a *app) bindDriving() {
	zone := func(id string) *touch.Zone { return touch.NewZone(dom.ID(id), a.pump) }
	a.strip, a.throttle, a.brake = zone("strip"), zone("throttle"), zone("brake")
	a.hop, a.item, a.reset = zone("hop"), zone("item"), zone("reset")
	dom.ID("skip-lesson").OnClick(func() {
		if a.phone.Leads() {
			a.phone.Start()
			return
		}
		a.lesson = cockpit.LessonAt(message.LessonSteps)
		a.phone.Lesson(message.LessonSteps)
	})
	// Safari zooms on two fingers, whatever the page's viewport and styles say.
	dom.ID("drive").On("gesturestart", dom.Event.PreventDefault)
}

func thumb(zone *touch.Zone) cockpit.Thumb {
	return cockpit.Thumb{Down: zone.Held, X: zone.X, Y: zone.Y}
}

func (a *app) readHands() {
	in := cockpit.Hands{
		Strip: thumb(a.strip), Throttle: thumb(a.throttle), Brake: thumb(a.brake),
		Hop: a.hop.Held, Item: a.item.Held, Reset: a.reset.Held,
		Tilting: a.tilting(), Tilt: controls.Steer(a.sensor.Position()),
	}.Input()
	packed := cockpit.Pack(in)
	a.phone.SetInput(packed[:])
	if in == a.input {
		return
	}
	a.input = in
	for name, share := range map[string]float64{
		"--steer": float64(in.Steer) / input.FullRight, "--throttle": float64(in.Throttle) / input.Full, "--brake": float64(in.Brake) / input.Full,
	} {
		dom.Body().SetStyle(name, strconv.FormatFloat(share, 'f', 2, 64))
	}
	if a.page == drivePage && a.shownPhase == message.PhaseLesson {
		a.learn(in)
	}
}

func (a *app) learn(in input.Input) {
	before := a.lesson
	if a.lesson.Try(in); a.lesson == before {
		return
	}
	if a.lesson.Steps() > before.Steps() {
		a.phone.Lesson(a.lesson.Steps())
	}
	a.showLesson()
}

func (a *app) enterDrive() { a.shownPhase = message.PhaseLobby }

func (a *app) showDrive() {
	room, race := a.phone.View(), a.race()
	drive := dom.ID("drive")
	drive.SetData("class", race.Class)
	drive.SetClass("learning", room.Phase == message.PhaseLesson)
	a.chooseMotor(race.Class)
	if room.Phase != a.shownPhase {
		a.shownPhase = room.Phase
		me, _ := a.phone.Player()
		a.lesson = cockpit.LessonAt(me.Lesson)
		if room.Phase != message.PhaseSaving {
			a.showRacer(feed.Feed{})
		}
	}
	if room.Phase == message.PhaseLesson {
		a.showLesson()
	}
}

func (a *app) showLesson() {
	room := a.phone.View()
	dom.ID("drive").SetData("step", strconv.Itoa(a.lesson.Steps()))
	for id, done := range map[string]bool{
		"try-left": a.lesson.Left, "try-right": a.lesson.Right, "try-throttle": a.lesson.Throttle, "try-brake": a.lesson.Brake,
	} {
		dom.ID(id).SetClass("done", done)
	}
	var learners []message.Player
	for _, player := range room.Players {
		if member, _ := room.Member(player.Member); member.Role == message.RolePad {
			learners = append(learners, player)
		}
	}
	for i, row := range dom.ID("learners").Rows("driver-row", len(learners)) {
		tag := "…"
		if learners[i].Lesson >= message.LessonSteps {
			tag = "✓"
		}
		a.showRow(row, learners[i].Name, driverOf(learners[i]).Livery, tag)
	}
	dom.ID("skip-lesson").Show(a.phone.Leads() || a.lesson.Steps() < message.LessonSteps)
	dom.ID("skip-for-all").Show(a.phone.Leads())
}

func outOf(value, total uint8) string {
	if total == 0 {
		return ""
	}
	return strconv.Itoa(int(min(max(value, 1), total))) + "/" + strconv.Itoa(int(total))
}

func (a *app) showRacer(racer feed.Feed) {
	a.racing = racer.Phase == feed.Racing
	drive := dom.ID("drive")
	drive.SetData("lights", strconv.Itoa(int(racer.Lights)))
	drive.SetClass("boosting", racer.Flags.Has(feed.Boosting))
	drive.SetClass("alarmed", racer.Flags.Has(feed.Warned|feed.WrongWay))
	dom.ID("call").SetText(a.call(racer))
	dom.ID("reset").Show(racer.Flags.Has(feed.MayReset))
	dom.ID("hop").SetClass("ready", racer.Flags.Has(feed.WingReady|feed.WingOpen))
	dom.ID("item").SetStyle("--charge", strconv.Itoa(100*int(racer.Battery)/math.MaxUint8)+"%")
	if !a.settings.channels().Has(feel.Readout) {
		racer = feed.Feed{}
	}
	dom.ID("readout").Show(racer.Racers > 0)
	dom.ID("place").SetText(strconv.Itoa(int(racer.Place)))
	dom.ID("racers").SetText("/" + strconv.Itoa(int(racer.Racers)))
	label, progress := "Lap", outOf(racer.Lap, racer.Laps)
	if racer.Flags.Has(feed.Timed) {
		label, progress = "Left", fmt.Sprintf("%d:%02d", racer.SecondsLeft/60, racer.SecondsLeft%60)
	}
	dom.ID("lap-label").SetText(label)
	dom.ID("lap").SetText(progress)
	if !racer.Flags.Has(feed.ItemReady) {
		racer.Item = feed.NoItem
	}
	dom.ID("item").SetData("item", racer.Item.String())
}

// call is the one thing that the guest most needs to be told.
func (a *app) call(racer feed.Feed) string {
	switch {
	case racer.Racers == 0:
		return "Get ready…"
	case racer.Phase == feed.Countdown && a.tilting():
		return "Hold the phone straight"
	case racer.Phase == feed.Countdown:
		return "Eyes on the screen"
	case racer.Flags.Has(feed.Done) && racer.Flags.Has(feed.Timed):
		return "Your session is over"
	case racer.Flags.Has(feed.Done), racer.Phase > feed.Racing:
		return "Race over"
	case racer.Flags.Has(feed.BotDriving):
		return "A bot has the wheel"
	case racer.Flags.Has(feed.WrongWay):
		return "Wrong way!"
	case racer.Flags.Has(feed.Warned):
		return "Incoming!"
	case racer.Flags.Has(feed.InPit):
		return "Pit lane"
	case racer.Lap == racer.Laps && racer.Laps > 1 && !racer.Flags.Has(feed.Timed):
		return "Last lap"
	}
	return ""
}
