//go:build !js

package desktop

import (
	"context"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/retick/retick/client/browser/gamepad"
	"github.com/retick/retick/client/racing/internal/coach"
	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/client/racing/internal/stage"
	"github.com/retick/retick/client/smooth"
)

const windowWidth, windowHeight, textMargin = 1280, 720, 16

// show is a race or a replay, as a window runs it.
type show interface {
	press(w *window, key controls.Key)
	// advance lets time pass, and returns the window's title.
	advance(w *window, elapsed time.Duration) (string, error)
	shot() *smooth.Shot
}

type window struct {
	stage.Stage
	interrupted <-chan struct{}
	show        show
	rig         controls.Rig
	coach       coach.Coach
	// tip is the coach's, which a question about the controls takes the place of.
	tip        coach.Tip
	caption    caption
	keys       []ebiten.Key
	title      string
	advancedAt time.Time
}

func open(ctx context.Context, show show, racer int) error {
	w := &window{interrupted: ctx.Done(), show: show}
	w.coach.Store = userStore()
	w.rig.Open(w.coach.Store)
	w.Follow(racer)
	ebiten.SetWindowSize(windowWidth, windowHeight)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	return w.Run(w, nil)
}

// code names a key as a browser does.
func code(key ebiten.Key) controls.Key {
	if name := key.String(); len(name) > 1 {
		return controls.Key(name)
	}
	return controls.Key("Key" + key.String())
}

// gamepadKeys are the keys that a gamepad's commands stand for.
var gamepadKeys = map[gamepad.Command]controls.Key{
	gamepad.Menu: "Enter", gamepad.Command(controls.Camera): "KeyC",
	gamepad.Up: "ArrowUp", gamepad.Down: "ArrowDown", gamepad.Left: "ArrowLeft", gamepad.Right: "ArrowRight",
}

func (w *window) Update() error {
	select {
	case <-w.interrupted:
		return ebiten.Termination
	default:
	}
	now := time.Now()
	if w.advancedAt.IsZero() {
		w.advancedAt = now
	}
	elapsed := now.Sub(w.advancedAt)
	w.advancedAt = now
	for _, press := range w.rig.SetGamepads(readGamepads(w.rig.Gamepads()), elapsed, true) {
		w.press(gamepadKeys[press.Command])
	}
	w.keys = inpututil.AppendJustPressedKeys(w.keys[:0])
	for _, key := range w.keys {
		// Ebitengine reports Shift both as itself and as one of its two keys.
		if key != ebiten.KeyShift && !w.rig.AnswerWithKey(code(key)) {
			w.rig.Keyboard.Set(code(key), true)
			w.press(code(key))
		}
	}
	title, err := w.show.advance(w, elapsed)
	w.caption.set(w.words())

	// Keys come up after time has passed, so that a tap within one frame counts.
	w.keys = inpututil.AppendJustReleasedKeys(w.keys[:0])
	for _, key := range w.keys {
		w.rig.Keyboard.Set(code(key), false)
	}
	if !ebiten.IsFocused() {
		w.rig.Keyboard.ReleaseAll()
	}
	if title != w.title {
		w.title = title
		ebiten.SetWindowTitle("Retick: " + title)
	}
	return err
}

func (w *window) press(key controls.Key) {
	switch key {
	case "F11":
		ebiten.SetFullscreen(!ebiten.IsFullscreen())
	case "F2":
		device, actions := w.rig.InUse(), controls.Driving
		if device.Gamepad {
			actions = append(slices.Clip(actions), controls.Menu, controls.Camera)
		}
		w.rig.Ask(device, slices.Concat(actions, controls.Gears)...)
	case "F3":
		w.rig.Restore(w.rig.InUse())
		w.coach.Forget()
	case "KeyL":
		w.Options.RacingLine = !w.Options.RacingLine
	default:
		w.show.press(w, key)
	}
}

func (w *window) words() string {
	if question := w.rig.Question(); question != "" {
		return w.rig.Remark() + " " + question + " (Enter skips, Backspace clears, Esc stops.)"
	}
	words := ""
	for i, piece := range w.tip {
		if i%2 == 1 && piece != "" {
			piece = "[" + piece + "]"
		}
		words += piece
	}
	return words
}

func (w *window) Draw(screen *ebiten.Image) error {
	shot := w.show.shot()
	if shot.Match == nil {
		screen.Clear()
		ebitenutil.DebugPrintAt(screen, w.title, textMargin, textMargin)
	}
	err := w.Stage.Draw(screen, shot)
	w.caption.draw(screen)
	return err
}
