package e2e

import (
	"context"
	"math"
	"sync"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

const (
	// turnRate is about how fast a kart turns at full lock, in radians a second.
	turnRate = 1.6
	// onCourse is the bearing, in radians, within which a driver leaves the steering alone.
	onCourse = 0.08
	maxTurn  = 400 * time.Millisecond
)

// hands hold the throttle, and steer: -1 is left, 0 straight and 1 right.
type hands func(ctx context.Context, steer int) error

func sendKey(ctx context.Context, code string, down bool) error {
	kind := map[bool]input.DispatchKeyEventType{true: input.DispatchKeyEventTypeRawKeyDown, false: input.DispatchKeyEventTypeKeyUp}[down]
	_, err := chromedp.Call(ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: kind, Code: code, Key: code})
	return err
}

// key sends a real key event, for a key named as in KeyboardEvent.code.
func (p *page) key(code string, down bool) {
	p.t.Helper()
	must(p.t, sendKey(p.ctx, code, down))
}

func (p *page) press(code string) {
	p.t.Helper()
	p.key(code, true)
	p.key(code, false)
}

// arrowKeys repeats the throttle key while it goes straight, as a held key does.
func arrowKeys() hands {
	keys, held := map[int]string{-1: "ArrowLeft", 0: "ArrowUp", 1: "ArrowRight"}, 0
	return func(ctx context.Context, steer int) error {
		released := held
		if held = steer; released != 0 {
			if err := sendKey(ctx, keys[released], false); err != nil {
				return err
			}
		}
		return sendKey(ctx, keys[steer], true)
	}
}

// thumbs keeps one finger on the throttle and one on the steering slider.
func (p *page) thumbs() hands {
	p.t.Helper()
	throttle := p.locate("#touch-throttle", 0.5)
	slider := map[int]point{-1: p.locate("#touch-steer", 0.15), 0: p.locate("#touch-steer", 0.5), 1: p.locate("#touch-steer", 0.85)}
	kind := input.DispatchTouchEventTypeTouchStart
	return func(ctx context.Context, steer int) error {
		_, err := chromedp.Call(ctx, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: kind, TouchPoints: []*input.TouchPoint{
			{X: throttle.X, Y: throttle.Y, ID: new(1.0)}, {X: slider[steer].X, Y: slider[steer].Y, ID: new(2.0)},
		}})
		kind = input.DispatchTouchEventTypeTouchMove
		return err
	}
}

func (p *page) liftFingers() {
	p.t.Helper()
	call(p, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: input.DispatchTouchEventTypeTouchEnd, TouchPoints: []*input.TouchPoint{}})
}

// drive steers the page's first racer towards the racing line whenever it is racing, until stop is called.
func (p *page) drive(with hands) (stop func()) {
	quit, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		for {
			select {
			case <-quit:
				return
			case <-time.After(pollInterval):
			}
			if err := p.correct(with); err != nil {
				p.t.Errorf("%s's driver: %v", p.name, err)
				return
			}
		}
	}()
	stop = sync.OnceFunc(func() {
		close(quit)
		<-done
	})
	p.t.Cleanup(stop)
	return stop
}

func (p *page) correct(with hands) error {
	bearing, err := try[*float64](p, `(r => r.page == "race" && r.racing ? r.racers[0]?.bearing : null)(retick())`)
	if err != nil || bearing == nil {
		return err
	}
	if math.Abs(*bearing) > onCourse {
		began := time.Now()
		if err := with(p.ctx, int(math.Copysign(1, *bearing))); err != nil {
			return err
		}
		time.Sleep(min(time.Duration(math.Abs(*bearing)/turnRate*float64(time.Second)), maxTurn) - time.Since(began))
	}
	return with(p.ctx, 0)
}
