package cockpit

import (
	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/lobby/feed"
)

// Systems are the zones that only some races have, in the order of their row.
var Systems = []controls.Action{controls.GearDown, controls.Mode, controls.Tyres, controls.Pit, controls.GearUp}

// Zone returns the element of an action, whose id is the prefix and the action. It is always in the document, since
// fingers are bound to it once, and is hidden while it would do nothing. One that is held stays, to hear the finger lift.
func (h *Hands) Zone(prefix string, action controls.Action, racer feed.Feed, more ...ui.Node) ui.Node {
	detail, lit := standing(action, racer)
	zone := ui.New("div#"+prefix+string(action)+".zone", append(more, ui.Text("b", label(action, racer)), ui.Text("small", detail))...)
	return zone.WithFlag("data-lit", lit).WithFlag("hidden", !controls.Works(action, racer) && !h.thumbs[action].Down)
}

// SystemsRow returns the zones of [Systems].
func (h *Hands) SystemsRow(prefix string, racer feed.Feed) ui.Node {
	row := ui.New("div#" + prefix + "systems")
	for _, action := range Systems {
		row.Children = append(row.Children, h.Zone(prefix, action, racer))
	}
	return row
}

// Names returns what the zones are called.
func (h *Hands) Names(racer feed.Feed) controls.Names {
	return controls.Names{Kind: controls.TouchKind, Of: func(action controls.Action) string {
		switch {
		case action == controls.SteerLeft && h.Tilting:
			return "Tilt"
		case action == controls.SteerLeft:
			return "Slide"
		default:
			return label(action, racer)
		}
	}}
}

var (
	labels = map[controls.Action]string{
		controls.Throttle: "Go", controls.Brake: "Brake", controls.Hop: "Hop", controls.Item: "Item", controls.Reset: "Reset",
		controls.GearUp: "Gear +", controls.GearDown: "Gear −", controls.Mode: "Mode", controls.Pit: "Pit", controls.Tyres: "Tyres",
	}
	carLabels = map[controls.Action]string{controls.Hop: "Wing", controls.Item: "Battery"}
)

func label(action controls.Action, racer feed.Feed) string {
	if name, differs := carLabels[action]; differs && racer.Flags.Has(feed.Car) {
		return name
	}
	return labels[action]
}

// standing says how things stand with what an action works, and whether its zone should catch the eye.
func standing(action controls.Action, racer feed.Feed) (detail string, lit bool) {
	requested := racer.Systems.Has(feed.PitRequested)
	switch {
	case action == controls.Hop:
		return "", racer.Flags.Has(feed.WingReady | feed.WingOpen)
	case action == controls.Item:
		return "", racer.Flags.Has(feed.ItemReady)
	case action == controls.GearUp:
		return "", racer.Systems.Has(feed.Limiting)
	case action == controls.Mode:
		return map[input.BatteryMode]string{input.Balanced: "balanced", input.Harvest: "harvest", input.Attack: "attack"}[racer.BatteryMode], racer.BatteryMode != input.Balanced
	case action == controls.Pit && requested:
		return "this lap", true
	case action == controls.Pit:
		return "stay out", false
	case action != controls.Tyres:
		return "", false
	case !requested:
		return compoundName(racer.Compound), false
	default:
		return compoundName(racer.NextCompound), true
	}
}

func compoundName(compound input.Compound) string {
	switch compound {
	case input.Standard:
		return "team's"
	case input.Intermediate:
		return "inter"
	default:
		return compound.String()
	}
}
