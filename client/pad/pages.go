package pad

import (
	"cmp"
	"strconv"

	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/internal/roompage"
	"github.com/retick/retick/core"
	"github.com/retick/retick/transport/room/message"
)

const nameKey = "name"

// pages are the default pad's.
type pages struct {
	phone    *Phone
	controls []Control
	thumbs   []thumb
	// pack returns the input that the controls have written.
	pack func() core.PackedInput

	// lesson lists the controls that are its steps, and learnt counts those done.
	lesson   []int
	learnt   int
	menuOpen bool
}

func newPages(phone *Phone, pack func() core.PackedInput, controls []Control) *pages {
	p := &pages{phone: phone, controls: controls, thumbs: make([]thumb, len(controls)), pack: pack}
	for i, control := range controls {
		if control.lesson != "" {
			p.lesson = append(p.lesson, i)
		}
	}
	phone.Config.LessonSteps = len(p.lesson)
	phone.Config.Player.Name = storage.Load(phone.Store, nameKey, "")
	return p
}

// touch takes a finger's place on a control. Call update after it.
func (p *pages) touch(control int, down bool, x, y float64) {
	if command := p.controls[control].command; command != nil && down && !p.thumbs[control].down {
		p.phone.Command(command)
	}
	p.thumbs[control] = thumbAt(down, x, y)
	p.controls[control].write(p.thumbs[control])
}

func (p *pages) update() {
	if p.phone.Pad == nil {
		return
	}
	packed := p.pack()
	p.phone.SetInput(packed[:])
	p.phone.Update()
	if p.phone.View().Phase != message.PhaseLesson {
		p.learnt = 0
		return
	}
	me, _ := p.phone.Player()
	if p.learnt = max(p.learnt, me.Lesson); p.learnt < len(p.lesson) {
		if next := p.lesson[p.learnt]; p.controls[next].isFirm(p.thumbs[next]) {
			p.learn(p.learnt + 1)
		}
	}
}

// learn tells the room how many steps are done. A guest who has done them all is ready.
func (p *pages) learn(steps int) {
	if p.learnt = steps; steps == len(p.lesson) {
		p.phone.Lobby.SetReady(true)
	}
	p.phone.Lesson(steps)
}

// node keeps the controls in the document even while they are hidden, since fingers are bound to them once.
func (p *pages) node() ui.Node {
	var (
		page    ui.Node
		trouble string
	)
	inRoom := p.phone.InRoom()
	if !inRoom {
		page = card("door", p.phone.Door("Use this phone as a controller"))
	} else {
		page, trouble = p.inRoom(), cmp.Or(p.phone.Trouble(), p.phone.View().Notice)
	}
	notices := ui.New("div.notices", ui.Text("p#banner.pill", trouble), ui.Text("p#toast.pill", p.phone.Toast())).With("role", "status")
	return ui.New("div#retick", p.controller(inRoom && p.holdsControls()), page, notices)
}

func (p *pages) holdsControls() bool {
	me, _ := p.phone.Player()
	phase := p.phone.View().Phase
	return phase == message.PhaseLesson || !phase.BetweenMatches() && me.Seat != message.NoSeat
}

func card(id string, parts ...ui.Node) ui.Node {
	return ui.New("div#"+id+".sheet", ui.New("div.card", parts...))
}

func (p *pages) inRoom() ui.Node {
	phone, view := p.phone, p.phone.View()
	leave := ui.Button("#leave", "Leave", phone.Leave)
	if p.menuOpen = p.menuOpen && p.holdsControls(); p.holdsControls() {
		return ui.If(p.menuOpen, p.menu(leave))
	}
	switch {
	case !view.Phase.BetweenMatches():
		return card("waiting", ui.Text("h1", "A match is under way"), ui.Text("p.note", "You are in the next one."), leave)
	case phone.Result() != nil:
		back := ui.Button("#back", "Back to the room", phone.CloseResult)
		return card("results", roompage.Outcome(phone.Lobby), ui.New("div.row", roompage.Start(phone.Lobby, "Play again"), back))
	}
	own := roompage.Own(phone.Lobby, func(name string) {
		phone.Config.Player.Name = name
		storage.Save(phone.Store, nameKey, name)
	})
	lesson := ui.Button("#lesson", "Lesson first", phone.StartLesson)
	return card("room", ui.Text("h1", "Room "+view.Code), own, roompage.Players(phone.Lobby), roompage.Picks(phone.Lobby),
		ui.New("div.row.actions", roompage.Start(phone.Lobby, "Start"), ui.If(phone.Leads() && len(p.lesson) > 0, lesson), leave))
}

func (p *pages) menu(leave ui.Node) ui.Node {
	phone := p.phone
	then := func(act func()) func() {
		return func() {
			p.menuOpen = false
			act()
		}
	}
	return card("menu",
		ui.Button("#resume.primary", "Back to the controls", func() { p.menuOpen = false }),
		ui.If(phone.MayPause(), ui.Button("#pause", "Pause for everyone", then(phone.Pause))),
		ui.If(phone.Leads() && phone.View().Phase == message.PhasePlaying, ui.Button("#end", "End the match", then(phone.Stop))),
		leave,
	)
}

func (p *pages) controller(shown bool) ui.Node {
	zones := ui.New("div.zones")
	for i, control := range p.controls {
		zone := ui.New("div#control-"+strconv.Itoa(i)+".zone", ui.Text("span", control.label))
		if control.isStick {
			// An attribute of SVG moves the knob, since the page's security policy allows no style attribute.
			knob := ui.New("circle.knob").With("r", "0.3").With("cx", position(p.thumbs[i].x)).With("cy", position(p.thumbs[i].y))
			zone.Class += " stick"
			zone.Children = append(zone.Children, ui.New("svg", ui.New("circle").With("r", "1"), knob).With("viewBox", "-1 -1 2 2"))
		}
		zones.Children = append(zones.Children, zone)
	}
	var bar ui.Node
	if shown {
		bar = p.bar()
	}
	return ui.New("div#controls", bar, zones).WithFlag("hidden", !shown)
}

func position(axis float64) string { return strconv.FormatFloat(axis*stickReach, 'f', 2, 64) }

// bar has the one thing that the guest most needs to be told.
func (p *pages) bar() ui.Node {
	phone, view := p.phone, p.phone.View()
	me, _ := phone.Player()
	call, action := me.Name, ui.Node{}
	switch learning := view.Phase == message.PhaseLesson; {
	case learning && p.learnt < len(p.lesson):
		call = p.controls[p.lesson[p.learnt]].lesson
		action = ui.Button("#skip", "Skip", func() { p.learn(len(p.lesson)) })
	case learning:
		call, action = "Well done. Waiting for the others…", ui.If(phone.Leads(), ui.Button("#start", "Start now", phone.Lobby.Start))
	case view.Pause != nil && view.Pause.Resuming:
		call = "Get ready…"
	case view.Pause != nil:
		call, action = "Paused", ui.If(phone.MayResume(), ui.Button("#go-on.primary", "Resume", phone.Resume))
	}
	return ui.New("div.row.bar", ui.Text("bdi#call", call), action, ui.Button("#open-menu", "Menu", func() { p.menuOpen = true }))
}
