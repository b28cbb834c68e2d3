package flow_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/internal/clienttest"
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/racing/championship"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/client/racing/internal/route"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/sim/track"
	"github.com/retick/retick/sim/trackbuild"
	"github.com/retick/retick/sim/weekend"
	"github.com/retick/retick/transport/room/message"
)

const shortWeekend = "/?track=oval&class=circuit&format=short&minutes=1&laps=1&bots=none"

func (b *tab) beside(path string) *tab { return open(b.t, b.world, b.browser.Beside(path)) }

// back presses the browser's Back button.
func (b *tab) back() {
	b.t.Helper()
	b.world.Run(time.Second / 10)
	b.browser.Go(-1)
	if b.world.Run(time.Second / 10); b.browser.Left {
		b.t.Fatalf("Back left the site from %s", b.Page())
	}
}

func TestASecondTabKeepsTheFirstsSettings(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		first := visit("/")
		second := first.beside("/")
		first.Rename("Ada")
		first.PickColour(5)
		first.Pick(shortRace, nil)
		second.Settings.Music = false
		second.SaveSettings()
		second.PickCar("", flow.Car{Vehicle: 1})
		first.browser.IsHidden = true
		first.world.Run(time.Second / 10)
		first.browser.IsHidden = false
		first.world.Run(time.Second / 10)
		for _, b := range []*tab{first, second, first.beside("/")} {
			if s := b.Settings; s.Name != "Ada" || s.Driver.Livery != 5 || s.Driver.Vehicle != 1 || s.Race.Laps != 1 || s.Music {
				t.Errorf("a tab has %+v", s)
			}
		}
	})
}

func TestANameCountsAsItIsTypedAndItsCutIsTold(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		host, guest := pair(visit)
		guest.Rename("Bo")
		guest.Rename("Bob")
		guest.world.Run(time.Second / 10)
		host.Rematch()
		guest.until("the race", func() bool { return guest.Visit.Match != nil })
		if names := guest.Visit.Match.Spec().Names; names[1] != "Bob" || guest.reload().Settings.Name != "Bob" {
			t.Errorf("they race as %q", names)
		}
	})
	for typed, cut := range map[string]bool{
		"Ada": false, "Ada  L ": false, strings.Repeat("é", 20): false, strings.Repeat("🇳🇴", 12): false, strings.Repeat("W", 60): true,
	} {
		if warning := flow.NameWarning(typed); (warning != "") != cut || cut && !strings.Contains(warning, typed[:20]+"\u2069") {
			t.Errorf("%q gets %q", typed, warning)
		}
	}
}

func TestTheLinkGivesBackTheSeatOfAClosedTabButNotOfAnOpenOne(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		host, cy := pair(visit)
		cy.Rename("Cy")
		twin := cy.beside("/r/BCDF")
		twin.until("a seat of its own", func() bool { return len(twin.Visit.Client.View().Players) == 3 })
		twin.Leave()
		host.Rematch()
		cy.until("the start", func() bool { return cy.Page() == flow.RacePage && cy.RaceNote() == "" })
		cy.stop()
		cy.Visit.Client.Close()
		host.world.Run(3 * time.Second)
		again := cy.beside("/r/BCDF")
		again.until("the race", func() bool { return again.Page() == flow.RacePage && again.RaceNote() == "" })
		if seats, players := again.Visit.Client.Seats(), again.Visit.Client.View().Players; !slices.Equal(seats, []int{1}) || len(players) != 2 {
			t.Errorf("the new tab has the seats %v among %+v", seats, players)
		}
	})
}

func TestResultsAndTheirReplaySurviveAReload(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		b := visit("/?track=oval&laps=1&bots=none")
		before := b.retire()
		b.Watch(before.Recording, route.Replay{})
		b.until("some of it", func() bool { return b.Client.Theatre().Match.Tick() == 200 })
		b.NoteWatched(0)
		b = b.reload()
		b.until("the moment", func() bool { return b.Page() == flow.TheatrePage && b.Client.Theatre().Match.Tick() == 200 })
		b.back()
		b.Share()
		b.until("a link", func() bool { return b.Visit.Outcome.ID != "" })
		b = b.reload()
		if o := b.Visit.Outcome; b.Page() != flow.ResultsPage || o.ID == "" || o.About != before.About || o.Table().String() != before.Table().String() {
			t.Errorf("%s has %+v", b.Page(), o)
		}
		if recent := b.History().Recent; len(recent) != 1 || recent[0].ReplayID != b.Visit.Outcome.ID {
			t.Errorf("My races has %+v", recent)
		}
		b.Rematch()
		b.reaches(flow.RacePage)
	})
}

func TestARoomSurvivesAReloadBehindItsReplay(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		host, guest := pair(visit)
		raceAndStop(host, guest)
		id := guest.Visit.Outcome.ID
		guest.Watch(online.Recording{ID: id}, route.Replay{Tick: 30, Racer: 2})
		guest.isAt(flow.TheatrePage, "/w/"+id+"?tick=30")
		guest.Client.Theatre().Seek(50)
		guest = guest.reload()
		guest.isAt(flow.TheatrePage, "/w/"+id+"?tick=50")
		if guest.WatchedRacer() != 1 {
			t.Errorf("the theatre follows racer %d", guest.WatchedRacer())
		}
		guest.back()
		guest.isAt(flow.ResultsPage, "/r/BCDF")
		guest.Client.CloseResult()
		guest = guest.reload()
		if guest.isAt(flow.RoomPage, "/r/BCDF"); len(guest.Visit.Client.View().Players) != 2 {
			t.Errorf("the room has %+v", guest.Visit.Client.View().Players)
		}
	})
}

func TestAWeekendKeepsItsReplaysAndIsNotLeftUnasked(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		b := visit(shortWeekend)
		b.retire()
		b.Leave()
		b.isTold("Leave?")
		b.back()
		b.isTold("Leave?")
		b.RaceGhost(b.Visit.Outcome.Recording, 0)
		b.isTold("Race the ghost?")
		b.Rematch()
		b.reaches(flow.RacePage)
		b.Rematch()
		b.isTold("Start again?")
		b = b.reload()
		b.menu = ""
		b.retire()
		b = b.reload()
		if w := b.Weekend(); w.Due || !w.Replays[0].Exists() || !w.Replays[1].Exists() || slices.Equal(w.Replays[0].File, w.Replays[1].File) {
			t.Errorf("the weekend has %+v", w)
		}
		b.Leave()
		b.isAt(flow.TitlePage, "/")
	})
}

func TestAChampionshipsResultsAndGhostRaceSurviveAReload(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		b := visit("/?championship")
		b.BeginSeason(picks.Race{Laps: 1, Minutes: 1, Bots: "basic", Format: picks.ShortWeekend}, sim.Formula, weekend.DefaultCalendar()[:1])
		b.DriveSeason()
		b.retire()
		b.until("the save", func() bool { return !b.Season.Busy() })
		b = b.reload()
		b.isAt(flow.ResultsPage, "/?championship")
		if label, press := b.Onward(); label != "On to the race" || press == nil || len(b.Season.Current.Replays) != 1 {
			t.Errorf("after %d sessions the button is %q", len(b.Season.Current.Replays), label)
		}
		b.RaceGhost(b.Visit.Outcome.Recording, 0)
		b = b.reload()
		b.until("the ghost race", func() bool { return b.Page() == flow.RacePage && b.Visit.Rival != nil && !b.InSeason() })
		b.back()
		b.isTold("Leave?")()
		b.isAt(flow.ChampionshipPage, "/?championship")
	})
}

func TestResultsThatAdviseAnExportOfferOne(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		b := visit("/")
		b.browser.StorageBlocked = true
		b = b.reload()
		b.Show(flow.ChampionshipPage, "")
		b.BeginSeason(picks.Race{Laps: 1, Minutes: 1, Bots: "basic", Format: picks.ShortWeekend}, sim.Formula, weekend.DefaultCalendar()[:1])
		var exported []byte
		b.Download = func(_ string, file []byte) { exported = file }
		b.DriveSeason()
		card := clienttest.Reader{World: b.world, Page: func() ui.Node { return b.Claimant().Results(nil) }}
		card.Sees("Export the championship")
		if card.Press("Export"); !championship.IsSave(exported) || b.WouldLose() {
			t.Errorf("the export has %d bytes", len(exported))
		}
	})
}

func TestBackAndForwardWalkThePages(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		b := visit("/")
		b.reader().Press("Garage", "Tyres")
		b = b.reload()
		b.back()
		b.isAt(garage, "/?garage")
		b.browser.Go(1)
		b.isAt(garage, "/?garage=tyres+%26+rims")
		b.reader().Press("Test drive")
		b.back()
		leave := b.isTold("Leave?")
		if b.Page() != flow.RacePage || b.browser.Depth() != 3 {
			t.Errorf("while it asks, the tab is on %s at depth %d", b.Page(), b.browser.Depth())
		}
		leave()
		b.reader().Press("Back", "Back", "Race online")
		b.isAt(flow.RoomPage, "/r/BCDF")
		b.back()
		b.isAt(flow.TitlePage, "/")
		if b.browser.Go(-1); !b.browser.Left {
			t.Error("Back from the title does not leave the site")
		}
	})
}

func trackFile(name string, class track.Class) []byte {
	layout := must(os.ReadFile("../../../cmd/internal/e2e/testdata/ring.track"))
	ring := must(trackbuild.Build(layout, trackbuild.Options{})).Track
	if class == track.Circuit {
		ring = new(*must(track.Builtin("esses")))
	}
	ring.Name = name
	return track.Encode(ring)
}

func TestLoadedTracksStayInThePickerAndOpenInTheirOwnClass(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		b := visit("/")
		picked := func() string {
			race, _ := b.Picks()
			return race.Class + " " + b.Tracks()[slices.IndexFunc(b.Tracks(), func(c flow.TrackChoice) bool { return c.Picked })].Name
		}
		if b.OpenFile("no extension", trackFile("Big", track.Circuit)); picked() != "circuit Big" {
			t.Errorf("the pick is %s", picked())
		}
		b.OpenFile("small.rtk", trackFile("Small", track.Kart))
		b.PickTrack("oval")
		b = b.beside("/")
		own := b.Tracks()[len(b.Tracks())-2:]
		if b.PickTrack(own[0].ID); own[1].Name != "Small" || picked() != "circuit Big" {
			t.Errorf("the pick is %s, and the last card %s", picked(), own[1].Name)
		}
		b.Join("", message.RolePlayer)
		if b.reaches(flow.RoomPage); b.Client.Problem() != nil {
			t.Error(b.Client.Problem().Err)
		}
	})
}

func TestAFileIsKnownByWhatItHolds(t *testing.T) {
	replay, err := os.ReadFile("../../../fixtures/r1-bots-oval.rtk")
	if err != nil {
		t.Fatal(err)
	}
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		b := visit("/")
		for file, want := range map[string]string{
			`{"type": "FeatureCollection"}`: "it is GeoJSON. Make a track", `<?xml?><gpx>`: "retick track build",
			`{"spec": {"seed": 1}}`: "retick replay import", "hello": "not a replay, a track or a saved game", "": "not a replay, a track",
		} {
			if b.OpenFile("file", []byte(file)); !strings.Contains(b.Client.Problem().Text(), want) {
				t.Errorf("%q gets %q", file, b.Client.Problem().Text())
			}
		}
		b.OpenFile("race.rtrack", replay)
		b.reaches(flow.TheatrePage)
	})
}

func TestAnUploadEndsAndItsLinkIsNotMissed(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		b := visit("/?track=oval&laps=1&bots=none")
		b.retire()
		b.world.Hung.Store(true)
		if b.Share(); b.Banner() != "Uploading the replay…" {
			t.Errorf("the banner is %q", b.Banner())
		}
		retry := b.isTold("The server did not take the replay")
		b.world.Hung.Store(false)
		retry()
		b.Leave()
		b.until("the dialog", func() bool { return b.Client.Problem() != nil })
		if link := b.Client.Problem().Link; !strings.HasSuffix(link, "/w/"+b.History().Recent[0].ReplayID) || b.Banner() != "" {
			t.Errorf("the dialog has %q, and the banner %q", link, b.Banner())
		}
	})
}

func TestANewcomerHasTheResetAndTheLine(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		b := visit("/")
		race, _ := b.Picks()
		race.Class, race.Track = picks.CircuitCars, ""
		b.Pick(race, nil)
		b.RaceSolo()
		if b.world.Run(time.Second); !sim.CourseOf(b.Visit.Match).Setup.Reset || !b.Settings.RacingLine {
			t.Errorf("the settings are %+v", b.Settings)
		}
	})
}

func TestAReloadedSoloRaceComplainsOfNothing(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		b := visit("/?track=oval&laps=2&bots=none")
		b.world.Run(time.Second)
		b = b.reload()
		if b.world.Run(time.Second); b.Page() != flow.RacePage || b.Toast() != "" {
			t.Errorf("%s says %q", b.Page(), b.Toast())
		}
	})
}

func TestAHungUploadIsCancelledWithoutComplaint(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		b := visit("/?track=oval&laps=1&bots=none")
		o := b.retire()
		b.world.Hung.Store(true)
		b.Share()
		b.world.Run(time.Second)
		waiting := b.Transfer()
		b.Client.CancelTransfers()
		if b.world.Run(time.Second); waiting == "" || b.Banner() != "" || b.Client.Problem() != nil || o.ID != "" {
			t.Errorf("the banner went from %q to %q, with %v", waiting, b.Banner(), b.Client.Problem())
		}
	})
}
