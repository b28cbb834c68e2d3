package roomlink_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room"
)

const frame = 20 * time.Millisecond

func Example() {
	host, _ := play.NewHost(room.Config{Rules: tally.Game.Rules, Code: "KXBQ"})
	client := host.Join(play.Config{Rules: tally.Game.Rules, Name: "Ada"})
	for client.Status() == roomlink.Connecting {
		client.Update(frame)
		host.Update(frame)
	}
	fmt.Println(client.Status(), client.Code(), client.Leads(), client.View().Players[0].Name)
	// Output: connected KXBQ true Ada
}

func runFor(d time.Duration, updates ...func(time.Duration)) {
	for range d / frame {
		time.Sleep(frame)
		synctest.Wait()
		for _, update := range updates {
			update(frame)
		}
	}
}

func TestWhenALinkGivesUp(t *testing.T) {
	network := errors.New("no route")
	for name, test := range map[string]struct {
		config      play.Config
		answer      error
		least, most int
	}{
		"a mistyped code":        {play.Config{Code: "KX0Q"}, nil, 0, 0},
		"no such room":           {play.Config{Code: "kxbq"}, &transport.Refusal{Cause: transport.NoRoom, Message: "No."}, 1, 1},
		"a limit":                {play.Config{}, &transport.Refusal{Cause: transport.Limited, Message: "No."}, 1, 1},
		"no server":              {play.Config{}, network, 4, 4},
		"a seat to come back to": {play.Config{Code: "KXBQ", Token: "t"}, network, 90, 110},
		"a restarting server":    {play.Config{}, &transport.Refusal{Cause: transport.Unavailable, Message: "Soon."}, 90, 110},
	} {
		synctest.Test(t, func(t *testing.T) {
			dials := 0
			test.config.Rules = tally.Game.Rules
			test.config.Dial = func(context.Context, string) (transport.Conn, error) { dials++; return nil, test.answer }
			client := play.Join(test.config)
			runFor(6*time.Minute, client.Update)
			if err := client.Err(); dials < test.least || dials > test.most || err == nil || test.answer != nil && !errors.Is(err, test.answer) {
				t.Errorf("%s: %d dials, then %v", name, dials, err)
			}
		})
	}
}

func TestASlowDialBlocksNothingAndIsClosedIfAbandoned(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := transport.Pipe()
		client := play.Join(play.Config{Rules: tally.Game.Rules, Dial: func(context.Context, string) (transport.Conn, error) {
			time.Sleep(time.Second)
			return near, nil
		}})
		start := time.Now()
		client.Update(frame)
		client.Leave()
		if time.Since(start) != 0 {
			t.Error("a call blocked")
		}
		runFor(2*time.Second, client.Update)
		if far.Err() == nil || client.Status() != roomlink.Closed || client.Err() != nil {
			t.Errorf("the connection has %v, and the link is %v with %v", far.Err(), client.Status(), client.Err())
		}
	})
}

func TestALinkRedialsTheRoomThatItMadeAndSendsWhatWaited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		host, _ := play.NewHost(room.Config{Rules: tally.Game.Rules, Code: "KXBQ"})
		var codes []string
		var conn transport.Conn
		client := play.Join(play.Config{Rules: tally.Game.Rules, Dial: func(ctx context.Context, code string) (_ transport.Conn, err error) {
			if codes = append(codes, code); len(codes) == 2 {
				return nil, &transport.Refusal{Cause: transport.Limited, Message: "Not so fast."}
			}
			conn, err = host.Dial(ctx, code)
			return conn, err
		}})
		runFor(time.Second, client.Update, host.Update)
		conn.Close()
		runFor(time.Second, client.Update, host.Update)
		if client.Status() != roomlink.Reconnecting || client.Transport() != "" {
			t.Errorf("after the loss it is %v", client.Status())
		}
		client.Start()
		runFor(4*time.Second, client.Update, host.Update)
		if got := fmt.Sprintf("%q %v %d %v", codes, client.Status(), client.Me(), client.Session() != nil); got != `["" "KXBQ" "KXBQ"] connected 1 true` {
			t.Error(got)
		}
	})
}
