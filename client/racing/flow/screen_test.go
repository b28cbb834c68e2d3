package flow_test

import (
	"testing"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/internal/clienttest"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/client/racing/internal/parts"
	"github.com/retick/retick/client/racing/scene"
	"github.com/retick/retick/sim/lobby/picks"
)

const garage flow.Page = "garage"

// The garage is a screen with two places and a race of its own.
func init() {
	flow.Declare(flow.Kind{Name: garage, Entry: flow.Entry{Group: flow.Alone, Icon: "wheel", Label: "Garage"}, Open: func(f *flow.Flow) flow.Screen {
		last := "no race yet"
		return flow.Screen{
			Node: func() ui.Node {
				return parts.Sheet("Garage "+f.Place(), last, parts.Actions(f.Back,
					ui.Button("", "Tyres", func() { f.Show(garage, "tyres & rims") }),
					parts.Main("", "flag", "Test drive", func() {
						f.StartSolo(scene.Solo{Driver: f.Driver(), Picks: shortRace})
						f.Claim("test")
					}),
				))
			},
			Finished: func(*flow.Outcome) { last = "finished " + f.Visit.Tag },
			Onward:   func() (string, func()) { return "To the garage", f.Leave },
		}
	}})
}

// reader works the buttons of the title, or of the screen that is open.
func (b *tab) reader() clienttest.Reader {
	return clienttest.Reader{World: b.world, Page: func() ui.Node {
		if b.Page() == flow.TitlePage {
			return ui.New("div", b.Entries(flow.Alone), b.Entries(flow.Together), b.Entries(flow.More))
		}
		return b.Screen().Node()
	}}
}

func TestADeclaredScreenKeepsItsPlaceAndItsRaceThroughAReload(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		b := visit("/")
		b.reader().Press("Garage", "Tyres")
		b.isAt(garage, "/?garage=tyres+%26+rims")
		b = b.reload()
		b.reader().Sees("Garage tyres & rims")
		b.reader().Press("Test drive")
		b = b.reload()
		b.menu = ""
		b.retire()
		_, press := b.Onward()
		press()
		b.reader().Sees("finished test")
		b.reader().Press("Back")
		b.isAt(garage, "/?garage")
		b.reader().Press("Back")
		b.isAt(flow.TitlePage, "/")
	})
}

func TestRaceNowSaysWhatItStarts(t *testing.T) {
	inWorld(t, func(t *testing.T, visit func(string) *tab) {
		b := visit("/")
		first := b.NextSolo()
		b.Pick(picks.Race{Track: "esses", Format: picks.ShortWeekend, Bots: "none"}, nil)
		if then := b.NextSolo(); first != "Sunday Oval · 3 laps · against bots" || then != "Willow Esses · a weekend · alone" {
			t.Errorf("it says %q, and then %q", first, then)
		}
	})
}
