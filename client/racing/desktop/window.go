//go:build !js

package desktop

import (
	"context"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/ebitenutil"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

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
	keys        []ebiten.Key
	title       string
	advancedAt  time.Time
}

func open(ctx context.Context, show show, racer int) error {
	w := &window{interrupted: ctx.Done(), show: show}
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
var gamepadKeys = map[stage.Command]controls.Key{
	stage.Menu: "Enter", stage.ChangeCamera: "KeyC",
	stage.Up: "ArrowUp", stage.Down: "ArrowDown", stage.Left: "ArrowLeft", stage.Right: "ArrowRight",
}

func (w *window) Update() error {
	select {
	case <-w.interrupted:
		return ebiten.Termination
	default:
	}
	stage.ReadGamepads(&w.rig, func(_ int, command stage.Command) { w.press(gamepadKeys[command]) })
	w.keys = inpututil.AppendJustPressedKeys(w.keys[:0])
	for _, key := range w.keys {
		w.rig.Keyboard.Set(code(key), true)
		w.press(code(key))
	}
	now := time.Now()
	if w.advancedAt.IsZero() {
		w.advancedAt = now
	}
	title, err := w.show.advance(w, now.Sub(w.advancedAt))
	w.advancedAt = now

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
	case "KeyL":
		w.Options.RacingLine = !w.Options.RacingLine
	default:
		w.show.press(w, key)
	}
}

func (w *window) Draw(screen *ebiten.Image) error {
	shot := w.show.shot()
	if shot.Match == nil {
		screen.Clear()
		ebitenutil.DebugPrintAt(screen, w.title, textMargin, textMargin)
	}
	return w.Stage.Draw(screen, shot)
}
