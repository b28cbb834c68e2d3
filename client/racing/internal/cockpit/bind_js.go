package cockpit

import (
	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/browser/touch"
	"github.com/retick/retick/client/racing/internal/controls"
)

// Bind follows the fingers on the zones whose ids have a prefix.
func Bind(prefix string, touched func(controls.Action, Thumb)) {
	zones := map[controls.Action]*touch.Zone{}
	for _, action := range append([]controls.Action{Strip, controls.Throttle, controls.Brake, controls.Hop, controls.Item, controls.Reset}, Systems...) {
		zones[action] = touch.NewZone(dom.ID(prefix+string(action)), func() {
			zone := zones[action]
			touched(action, Thumb{zone.Held, zone.X, zone.Y})
		})
	}
	// A pedal takes a thumb from any button, but no button from a pedal: on its way to the brake it must not use an item.
	for action, zone := range zones {
		for _, pedal := range []controls.Action{controls.Throttle, controls.Brake} {
			if action != pedal && action != Strip {
				zones[pedal].TakeFrom(zone)
			}
		}
	}
}
