package pad

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/client/browser/tilt"
	"github.com/retick/retick/client/internal/clienttest"
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/pad"
	"github.com/retick/retick/client/racing/internal/cockpit"
	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/client/racing/internal/sound/synth"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/feed"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room/message"
)

// party is a room and its screen, in virtual time.
type party struct {
	*clienttest.World
	t      *testing.T
	screen *online.Client
}

func atParty(t *testing.T, test func(*party)) {
	synctest.Test(t, func(t *testing.T) {
		w := clienttest.NewWorld(t, sim.Game.Rules, lobby.Rules{})
		screen := online.New(sim.Game.Rules, clienttest.Origin, online.Options{Platform: w.NewTab("/"), Show: func(online.Status) {}})
		screen.Join(play.Config{Role: message.RoleScreen, Picks: picks.Encode(picks.Race{Track: "oval", Bots: "none", Laps: 9})})
		w.EachFrame(func() { screen.Update() })
		w.Run(time.Second)
		test(&party{w, t, screen})
	})
}

func (p *party) until(what string, holds func() bool) {
	p.t.Helper()
	p.Until(what, holds, func() any { return *p.screen.Room().View() })
}

func (p *party) state() *sim.State { return sim.Game.State(p.screen.Match()) }

func (p *party) untilRacing() {
	p.t.Helper()
	p.until("the start", func() bool { return p.screen.Playing() && p.screen.Match() != nil && p.state().Phase == sim.Racing })
}

// guest holds a stand-in for a phone, whose sensor answers as sensor says.
type guest struct {
	clienttest.Reader
	*app
	sensor error
	cues   []synth.Cue
	moves  int
	stop   func()
}

func (g *guest) Set(synth.Mix)                    {}
func (g *guest) Play(cue synth.Cue, _, _ float32) { g.cues = append(g.cues, cue) }

func (p *party) scan(store *storage.Store, sensor error) *guest {
	g, phone := &guest{sensor: sensor}, &pad.Phone{Store: store, SetAddress: func(string) {}}
	phone.Config.Game, phone.Config.Dial = cockpit.Game, p.Dial
	g.app = newApp(phone, hardware{
		speaker: g, wheel: &tilt.Wheel{}, publicLink: func(path string) string { return clienttest.Origin + path }, goSecure: func() { g.moves++ },
		askForTilt: func(done func(error)) {
			if done(g.sensor); g.sensor == nil {
				g.tilted()
			}
		},
	})
	g.Reader, g.stop = clienttest.Reader{World: p.World, Page: g.node}, p.EachFrame(g.update)
	g.Join(p.screen.Link().Code, 0, "")
	return g
}

func (p *party) arrive(name string, sensor error) *guest {
	p.t.Helper()
	g := p.scan(&storage.Store{}, sensor)
	g.Type("Your name", name)
	g.Press("Take the wheel")
	g.Sees(name + " | Edit")
	return g
}

func (g *guest) hold(zone controls.Action, x float64) {
	g.touch(zone, cockpit.Thumb{Down: true, X: x})
	g.World.Run(3 * clienttest.Frame)
}

func (g *guest) tap(zones ...controls.Action) {
	for _, zone := range zones {
		g.hold(zone, 0.5)
		g.touch(zone, cockpit.Thumb{})
		g.World.Run(3 * clienttest.Frame)
	}
}

func (g *guest) turn(degrees float64) {
	g.wheel.Turn(0, degrees, 0)
	g.World.Run(3 * clienttest.Frame)
}

func TestAPartyFromTheLessonToTheResults(t *testing.T) {
	atParty(t, func(p *party) {
		ada, bob := p.arrive("Ada", nil), p.arrive("Bob", tilt.ErrNoSensor)
		bob.Sees("You steer by touch: this device reports no motion sensor.")
		bob.Sees("Ada\u2069 starts the race")
		ada.Press("Lesson first")
		ada.Sees("1. Turn the phone")
		ada.tap(controls.Throttle, controls.Brake)
		ada.turn(-30)
		ada.turn(10)
		if !ada.Shows("1. Turn the phone") {
			t.Errorf("the pedals, or a nudge, were enough: %s", ada.node())
		}
		ada.turn(30)
		ada.tap(controls.Throttle, controls.Brake)
		ada.Sees("Ready! | Ada | ✓ | Bob | …")
		bob.hold(cockpit.Strip, 0)
		bob.hold(cockpit.Strip, 1)
		bob.stop()
		bob = p.scan(bob.Store, tilt.ErrNoSensor)
		bob.Sees("2. Press the pedals")
		ada.turn(12)
		bob.Press("Skip")

		bob.Sees("Slide |  to steer, and hold  | Go")
		p.untilRacing()
		bob.hold(cockpit.Strip, 1)
		bob.hold(controls.Hop, 0.5)
		p.Run(time.Second / 4)
		if got := [2]input.Input{p.state().Racers[0].Input, p.state().Racers[1].Input}; got != [2]input.Input{{}, {Steer: 127, Throttle: 255, Buttons: input.Hop}} {
			t.Errorf("a phone held as in the countdown, and one thumb on Hop, give %+v", got)
		}
		if !slices.Contains(ada.cues, synth.Go) || ada.Shows("Gear") || ada.Shows("Tyres") {
			t.Errorf("Ada heard %v and sees %s", ada.cues, ada.node())
		}
		late := p.arrive("Cy", nil)
		late.Sees("You are in the next one")
		ada.Press("Settings", "Pause for everyone")
		bob.Sees("Paused")
		ada.Press("Carry on racing", "Settings", "End the race")
		bob.Sees("The leader ended the match.")
		if link := bob.Find("Copy the replay's link").Copies; !strings.HasPrefix(link, clienttest.Origin+"/w/") || late.page() != lobbyPage {
			t.Errorf("the link is %q, and a guest who did not race is at %s", link, late.page())
		}
		ada.Press("Lobby")
		p.until("Bob to follow the leader", func() bool { return bob.page() == lobbyPage })
		ada.Press("Remove Bob")
		bob.Sees("Out of the room")
	})
}

func TestAPhoneWorksEverySystemOfACar(t *testing.T) {
	atParty(t, func(p *party) {
		ada := p.arrive("Ada", nil)
		ada.Type("Track", "esses")
		for _, pick := range []string{"Tyre compounds", "Manual gears", "Battery modes"} {
			ada.Type(pick, "true")
		}
		ada.Type("Start on", "2")
		p.Run(time.Second)
		ada.Press("Start")
		ada.Sees("Tyres | medium")
		ada.tap(controls.Tyres, controls.Pit)
		p.untilRacing()
		ada.Sees("Gear − | Mode | balanced | Tyres | hard | Pit | stay out | Gear +")
		ada.tap(controls.GearUp, controls.GearUp, controls.GearDown, controls.Mode, controls.Tyres, controls.Tyres)
		p.Run(2 * time.Second)
		racer, car := p.state().Racers[0], p.state().Cars[0]
		if racer.Gear != 2 || car.BatteryMode != input.Attack || car.Compound != input.Hard || !racer.PitRequested || car.NextCompound != input.Medium {
			t.Errorf("gear %d, mode %d, on %v, and asking (%v) for %v", racer.Gear, car.BatteryMode, car.Compound, racer.PitRequested, car.NextCompound)
		}
		ada.Sees("Gear | 2")
		ada.Sees("Mode | attack | Tyres | medium | Pit | this lap")
		ada.tap(controls.Pit)
		p.until("the request to be taken back", func() bool { return !p.state().Racers[0].PitRequested })
	})
}

func TestAWreckBringsOutFlagsOnThePhone(t *testing.T) {
	atParty(t, func(p *party) {
		ada, bob := p.arrive("Ada", nil), p.arrive("Bob", nil)
		ada.Type("Track", "esses")
		ada.Type("Race control", "true")
		ada.Type("Bots", "basic")
		ada.Press("Start")
		p.untilRacing()
		// A bot drives Ada's car, and Bob's stands on the grid.
		ada.SetHidden(true)
		bob.Sees("no passing")
		if colour, _ := bob.drive().Attribute("data-flag"); colour != "yellow" && colour != "safety-car" {
			t.Errorf("the phone is framed in %q", colour)
		}
		for flag, words := range map[feed.Flag]string{feed.GreenFlag: "Green flag", feed.BlueFlag: "Blue flag", feed.SafetyCarFlag: "Safety car"} {
			if bob.racer.Shown = flag; !bob.Shows(words) {
				t.Errorf("flag %d shows as %s", flag, bob.node())
			}
		}
	})
}

func TestAPhoneThatNobodyIsUsingDoesNotKeepTheLead(t *testing.T) {
	atParty(t, func(p *party) {
		naming := p.scan(&storage.Store{}, nil)
		naming.Sees("Take the wheel")
		ada, bob := p.arrive("Ada", nil), p.arrive("Bob", nil)
		ada.Sees("You lead")
		ada.SetHidden(true)
		began := time.Now()
		p.until("Bob to lead", func() bool { bob.Touch(); return bob.Leads() })
		ada.SetHidden(false)
		p.until("Ada to lead, as Bob has put his phone down", func() bool { ada.Touch(); return ada.Leads() })
		if took := time.Since(began); took < time.Minute || took > 90*time.Second || naming.Leads() {
			t.Errorf("that took %v", took)
		}
	})
}

func TestANameAndAColour(t *testing.T) {
	atParty(t, func(p *party) {
		ada, store := p.arrive("Ada", nil), &storage.Store{}
		bob := p.scan(store, nil)
		bob.Type("Your name", "Bo")
		ada.Sees("| Bo |")
		bob.Type("Your name", "Bob")
		bob.stop()
		bob = p.scan(store, nil)
		if name := bob.Find("Your name").Value; name != "Bob" {
			t.Errorf("a reload left the name %q", name)
		}
		p.Run(time.Second)
		for i, swatch := range bob.swatches().Children {
			checked, _ := swatch.Attribute("aria-checked")
			if _, disabled := swatch.Attribute("disabled"); disabled != (i == 0) || (checked == "true") != (i == 1) {
				t.Errorf("Bob asked for Ada's colour, and swatch %d is %v", i, swatch.Attributes)
			}
		}
		bob.Press(bob.menu.Liveries[7].Name, "Take the wheel")
		p.until("the colour", func() bool { return driverOf(bob.me()).Livery == 7 && bob.me().Name == "Bob" })
	})
}

func TestAPhoneThatWentForTiltHasAWayBack(t *testing.T) {
	atParty(t, func(p *party) {
		ada := p.arrive("Ada", tilt.ErrInsecure)
		ada.Press("Get tilt steering")
		// The secure page stands in for an iPhone's, whose sockets do not take the certificate.
		secure, wentBack := p.scan(&storage.Store{}, tilt.ErrRefused), false
		secure.Config.Dial, secure.MoveBack = func(context.Context, string) (transport.Conn, error) { return nil, errors.New("no socket") }, func() { wentBack = true }
		secure.Join(ada.Code(), 0, ada.Token())
		secure.Sees("Joining…")
		if secure.Press("Go back to the last address"); ada.moves != 1 || !wentBack {
			t.Errorf("it moved %d times, and went back: %v", ada.moves, wentBack)
		}
		secure.Close()
	})
}

func TestTheSettingsLastAndTheirTestsPlay(t *testing.T) {
	atParty(t, func(p *party) {
		ada := p.arrive("Ada", tilt.ErrRefused)
		ada.sensor = nil
		ada.Press("Ask again", "Settings")
		ada.Type("Sensitivity", "2")
		ada.Type("Invert", "true")
		ada.Type("Impacts", "false")
		ada.Sees("Vibration (not in this browser)")
		ada.Press("Test: Position, lap and item")
		ada.Sees("lap 2/3")
		ada.stop()
		ada = p.scan(ada.Store, nil)
		ada.Press("Settings")
		if ada.turn(15); ada.input.Steer != input.FullLeft || ada.Find("Impacts").Value != "false" || ada.Find("Engine").Value != "true" {
			t.Errorf("after a reload, 15 degrees steer %d", ada.input.Steer)
		}
		ada.turn(80)
		ada.Sees("rotation lock")
		ada.Press("Leave the room")
		ada.Sees("Your phone is the wheel")
	})
}

// The keys and fields are those of the first release.
func TestWhatTheFirstReleaseStoredOnAPhoneOpens(t *testing.T) {
	atParty(t, func(p *party) {
		before, store := p.arrive("Zoë", nil), &storage.Store{}
		before.stop()
		storage.Save(store, "pad.place", map[string]any{"code": before.Code(), "token": before.Token(), "greeted": true})
		storage.Save(store, "pad.settings", map[string]any{
			"name": "Zoë", "driver": map[string]any{"livery": 3, "mirror": 1}, "touch": true, "sensitivity": 1.5, "inverted": true, "off": 8,
		})
		zoe := p.scan(store, nil)
		zoe.Press("Settings")
		want := settings{Name: "Zoë", Driver: picks.Driver{Livery: 3, Mirror: 1}, Touch: true, Sensitivity: 1.5, Inverted: true, Off: 8}
		if zoe.settings != want || zoe.Find("Impacts").Value != "false" || zoe.Me() != before.Me() {
			t.Errorf("the phone is member %d, with %+v", zoe.Me(), zoe.settings)
		}
	})
}

func TestAPhonesPickBuildsOnItsOwnAndOnTheScreens(t *testing.T) {
	atParty(t, func(p *party) {
		ada := p.arrive("Ada", nil)
		rooms := func() picks.Race {
			p.Run(time.Second / 4)
			race, _ := picks.Decode[picks.Race](p.screen.Room().View().Picks)
			return race
		}
		ada.Type("Track", "harbour")
		ada.Type("Laps", "2")
		race := rooms()
		race.Bots = "ace"
		p.screen.Room().SetPicks(picks.Encode(race))
		rooms()
		ada.Type("Rain", "true")
		if got := rooms(); got.Track != "harbour" || got.Laps != 2 || got.Bots != "ace" || !got.Rain {
			t.Errorf("the room has %+v", got)
		}
	})
}
