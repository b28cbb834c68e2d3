package pad

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/racing/internal/coach"
	"github.com/retick/retick/client/racing/internal/cockpit"
	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/client/racing/pad/internal/feel"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/lobby/feed"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/room/message"
)

// lights is how many the start has. The last fixes the neutral point, so that a guest who turns in early does not shift it.
const lights = 5

type driving struct {
	hands  cockpit.Hands
	input  input.Input
	lesson lesson
	coach  coach.Coach
	stint
}

// stint is what a phone knows of one race.
type stint struct {
	match uint32
	// racer is the last feed, which came at fedAt.
	racer   feed.Feed
	fedAt   time.Time
	vehicle uint8
	radio   controls.Radio
	pupil   coach.Pupil
	tip     coach.Tip
}

func (a *app) racing() bool { return a.page() == drivePage && a.racer.Phase == feed.Racing }

// touch takes a change to one of the zones. Call update after it.
func (a *app) touch(zone controls.Action, thumb cockpit.Thumb) {
	if a.hands.Touch(zone, thumb) {
		if command := a.radio.Command(zone, a.racer); command != nil {
			a.Command(command)
		}
	}
}

func (a *app) sendInput() {
	a.hands.Tilting, a.hands.OneThumb, a.hands.Tilt = a.tilting(), !a.tilting(), a.wheel.Position()
	a.input = a.hands.Input()
	packed := cockpit.Pack(a.input)
	a.SetInput(packed[:])
	a.learn(a.input)
}

func (a *app) hearFeed() {
	if room := a.View(); a.match != room.Matches || room.Phase != message.PhasePlaying && room.Phase != message.PhaseSaving && !a.fedAt.IsZero() {
		a.stint = stint{match: room.Matches, vehicle: driverOf(a.me()).Vehicle}
	}
	data, fresh := a.Feed()
	if !fresh || a.Hidden() {
		return
	}
	racer, err := feed.Parse(data)
	if err != nil {
		return
	}
	if racer.Phase == feed.Countdown && racer.Lights < lights && !a.wheel.OnItsSide() {
		a.wheel.Recentre()
	}
	elapsed := min(time.Since(a.fedAt), feel.Gap)
	a.racer, a.fedAt = racer, time.Now()
	if a.View().Pause != nil {
		return
	}
	if a.tip = a.coach.Advise(&a.pupil, elapsed, racer, a.input, a.hands.Names(racer)); len(a.sample) == 0 {
		a.play(&a.live, racer.Flags.Has(feed.Car), racer, a.input.Throttle, a.settings.channels())
	}
}

// drive is in the document even while it is hidden, since fingers are bound to its zones once.
func (a *app) drive() ui.Node {
	shown, racer := a.page() == drivePage, a.radio.Expecting(a.racer)
	var dash ui.Node
	if shown {
		dash = a.dash()
		// Before the first feed, as in the lesson, the picks say what the buttons will be.
		if racer.Racers == 0 && a.race().Class == picks.CircuitCars {
			racer.Flags, racer.Extras = feed.Car, feed.HasWing|feed.HasBattery
		}
	}
	zone := func(action controls.Action, more ...ui.Node) ui.Node { return a.hands.Zone("", action, racer, more...) }
	held := feed.NoItem
	if racer.Flags.Has(feed.ItemReady) && a.settings.channels().Has(feel.Readout) {
		held = racer.Item
	}
	item := zone(controls.Item, ui.If(!racer.Flags.Has(feed.Car), symbol(".icon", "#item-"+held.String())))
	strip := ui.New("div#"+string(cockpit.Strip)+".zone", a.icon("left"), wheelPicture(), a.icon("right"))
	drive := ui.New("section#drive", dash, a.hands.SystemsRow("", racer),
		strip.With("role", "img").With("aria-label", "Steering: slide left or right").WithFlag("hidden", a.tilting()),
		zone(controls.Brake),
		ui.New("div#buttons", zone(controls.Reset), item.WithStyle("--charge", strconv.Itoa(100*int(racer.Battery)/math.MaxUint8)+"%"), zone(controls.Hop, symbol(".icon", "#hop-up"))),
		zone(controls.Throttle),
	)
	if a.learning() {
		drive = drive.With("data-step", strconv.Itoa(a.lesson.steps()))
	}
	if flag := a.flag(); flag.colour != "" {
		drive = drive.With("data-flag", flag.colour)
	}
	return drive.With("data-lights", strconv.Itoa(int(racer.Lights))).WithFlag("hidden", !shown)
}

func (a *app) dash() ui.Node {
	recentre := button(".round.recentre", "Recentre the steering", a.wheel.Recentre, symbol(".icon", "#target"))
	middle := a.instruments()
	if a.learning() {
		middle = a.lessonNode()
	}
	return ui.New("div#dash",
		ui.New("header", ui.If(a.tilting(), recentre), ui.Text("bdi.my-name", a.me().Name), a.settingsButton()),
		middle, ui.If(a.tilting(), wheelPicture()))
}

func (a *app) instruments() ui.Node {
	racer, start := a.racer, ui.New("div#lights").With("aria-hidden", "true")
	for i := range uint8(lights) {
		start.Children = append(start.Children, ui.New("i").WithFlag("data-lit", i < racer.Lights))
	}
	call, alarm := a.call()
	words := ui.Text("p#call", call).With("role", "status").WithFlag("data-alarm", alarm)
	if flag := a.flag(); flag.colour != "" && !alarm {
		words = ui.Text("p#flag", flag.words).With("role", "alert")
	} else if len(a.tip) > 0 && !alarm && a.View().Pause == nil {
		words = a.tip.Node("p#tip")
	}
	return ui.New("div#instruments",
		ui.If(racer.Lights > 0, start), ui.If(racer.Lights == 0 && racer.Racers > 0 && a.settings.channels().Has(feel.Readout), readout(racer)),
		words, ui.If(a.MayResume(), ui.Button("#resume.primary", "Carry on racing", a.Resume)))
}

func readout(racer feed.Feed) ui.Node {
	figure := func(label string, value ...ui.Node) ui.Node {
		return ui.New("span", append([]ui.Node{ui.Text("small", label)}, value...)...)
	}
	progress := figure("Lap", ui.Text("span#lap", outOf(racer.Lap, racer.Laps)))
	if racer.Flags.Has(feed.Timed) {
		progress = figure("Left", ui.Text("span#lap", fmt.Sprintf("%d:%02d", racer.SecondsLeft/60, racer.SecondsLeft%60)))
	}
	place := ui.Text("b#place", strconv.Itoa(int(racer.Place))).WithFlag("data-lit", racer.Flags.Has(feed.Boosting))
	gear := ui.Text("span#gear", either(racer.Gear < 0, "R", strconv.Itoa(int(racer.Gear))))
	return ui.New("p#readout",
		figure("Pos", place, ui.Text("span", "/"+strconv.Itoa(int(racer.Racers)))), progress,
		ui.If(racer.Systems.Has(feed.ManualGears), figure("Gear", gear)),
		ui.If(racer.Systems.Has(feed.Compounds), figure("Tyres", ui.Text("span#life", strconv.Itoa(100*int(racer.TyreLife)/math.MaxUint8)+"%"))),
		ui.If(racer.PenaltySeconds > 0, figure("Penalty", ui.Text("span#penalty", strconv.Itoa(int(racer.PenaltySeconds))+" s"))))
}

func outOf(value, total uint8) string {
	if total == 0 {
		return ""
	}
	return strconv.Itoa(int(min(max(value, 1), total))) + "/" + strconv.Itoa(int(total))
}

// marshalsFlag is how a flag is shown. Its words say what to do, since a colour alone is not for everyone.
type marshalsFlag struct{ colour, words string }

func (a *app) flag() marshalsFlag {
	if a.racer.Flags.Has(feed.Done) {
		return marshalsFlag{}
	}
	return map[feed.Flag]marshalsFlag{
		feed.GreenFlag: {"green", "Green flag: race on"}, feed.BlueFlag: {"blue", "Blue flag: let them by"},
		feed.YellowFlag: {"yellow", "Yellow flag: no passing"}, feed.SafetyCarFlag: {"safety-car", "Safety car: no passing"},
	}[a.racer.Shown]
}

// call is the one thing that the guest most needs to be told. An alarm comes before a flag or a tip.
func (a *app) call() (text string, alarm bool) {
	switch racer, pause := a.racer, a.View().Pause; {
	case pause != nil && !pause.Resuming:
		return "Paused", true
	case pause != nil, racer.Racers == 0:
		return "Get ready…", false
	case racer.Phase == feed.Countdown:
		return either(a.tilting(), "Hold the phone straight", "Eyes on the screen"), false
	case racer.Flags.Has(feed.Done), racer.Phase > feed.Racing:
		return either(racer.Flags.Has(feed.Timed), "Your session is over", "Race over"), false
	case racer.Flags.Has(feed.BotDriving):
		return "A bot has the wheel", false
	default:
		return raceCall(racer)
	}
}

func raceCall(racer feed.Feed) (text string, alarm bool) {
	switch {
	case racer.Flags.Has(feed.WrongWay):
		return "Wrong way!", true
	case racer.Flags.Has(feed.Warned):
		return "Incoming!", true
	case racer.GiveBackSeconds > 0:
		return "Give the place back: " + strconv.Itoa(int(racer.GiveBackSeconds)) + " s", true
	case racer.Flags.Has(feed.InPit):
		return "Pit lane", false
	case racer.Systems.Has(feed.Punctured):
		return "Puncture! Come in", true
	case racer.Systems.Has(feed.RadioCall):
		return "Pit this lap", false
	case racer.Systems.Has(feed.LapDeleted) && racer.Flags.Has(feed.Timed):
		return "Lap deleted: track limits", false
	case racer.Lap == racer.Laps && racer.Laps > 1 && !racer.Flags.Has(feed.Timed):
		return "Last lap", false
	case racer.Warnings > 0:
		return "Track limits: " + outOf(racer.Warnings, 3), false
	default:
		return "", false
	}
}
