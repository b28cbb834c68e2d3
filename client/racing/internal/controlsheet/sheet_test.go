package controlsheet_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/client/browser/gamepad"
	"github.com/retick/retick/client/internal/clienttest"
	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/client/racing/internal/controlsheet"
)

func TestBindingAKeyAndAStandInWheel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var (
			rig     controls.Rig
			plugged []gamepad.State
		)
		w, sheet := clienttest.NewWorld(t, clienttest.Game.Rules, nil), controlsheet.Sheet{Rig: &rig}
		w.EachFrame(func() { rig.SetGamepads(plugged, clienttest.Frame, false) })
		player := clienttest.Reader{World: w, Page: sheet.Node}
		sheet.Open()
		player.Press("Gear up, WASD: X")
		player.Sees("Gear up: press a key.")
		rig.AnswerWithKey("Space")
		player.Sees("taken from “Hop, drift; wing (WASD)”")
		player.Find("Hop, drift; wing, WASD: none")
		player.Press("Restore the defaults")
		player.Find("Gear up, WASD: X")

		player.Press("Gamepad or wheel")
		player.Sees("Throttle | RT, A")
		plugged = []gamepad.State{{Name: "Stand-in wheel", Axes: []float64{0, 1}, Buttons: make([]float64, 12)}}
		player.Sees("Stand-in wheel. Its controls are guesses")
		player.Press("Set up", "Skip", "Skip")
		player.Sees("Throttle: push")
		for _, pedal := range []float64{1, -1, 1} {
			plugged[0].Axes[1] = pedal
			w.Run(time.Second / 2)
		}
		player.Find("Throttle, Gamepad 1: Pedal 2")
		player.Sees("Brake, reverse: push")
		plugged = nil
		player.Sees("unplugged")
	})
}
