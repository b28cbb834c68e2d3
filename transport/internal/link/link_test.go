package link

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/transport"
)

// FuzzParser checks that a stream gives the same frames and the same verdict however it is cut.
func FuzzParser(f *testing.F) {
	stream := AppendFrame(AppendFrame(AppendFrame(nil, Ping, nil), Message, make([]byte, 200)), Datagram, []byte("input"))
	f.Add(AppendClose(stream, &transport.Refusal{Cause: transport.Limited, Message: "No."}), uint8(0))
	f.Add([]byte{byte(Message), 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x01}, uint8(3))
	f.Fuzz(func(t *testing.T, data []byte, cut uint8) {
		parse := func(size int) (frames []string, failed bool) {
			parser := Parser{MaxMessage: 300}
			for piece := range slices.Chunk(data, size) {
				if parser.Feed(piece, func(kind FrameType, payload []byte) error {
					frames = append(frames, fmt.Sprintf("%d %x %v", kind, payload, CloseReason(payload)))
					return nil
				}) != nil {
					return frames, true
				}
			}
			return frames, false
		}
		whole, wholeFailed := parse(len(data) + 1)
		pieces, piecesFailed := parse(int(cut) + 1)
		if !slices.Equal(whole, pieces) || wholeFailed != piecesFailed {
			t.Fatalf("whole: %v, %v; in pieces: %v, %v", whole, wholeFailed, pieces, piecesFailed)
		}
	})
}

func TestADeclaredLengthIsRefusedBeforeItArrives(t *testing.T) {
	parser := Parser{MaxMessage: 100}
	if err := parser.Feed([]byte{byte(Message), 101}, nil); !errors.Is(err, transport.ErrTooLarge) {
		t.Fatalf("got %v", err)
	}
}

func TestWebSocketStepsInWhenUDPIsDroppedAndIsRemembered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sockets := Sockets{
			Route: func(context.Context, string) (Route, error) { return Route{WebTransport: "https://race.test"}, nil },
			WebTransport: func(ctx context.Context, _ Route) (transport.Conn, error) {
				<-ctx.Done()
				return nil, ctx.Err()
			},
			WebSocket: func(context.Context, Route) (transport.Conn, error) {
				conn, _ := transport.Pipe()
				return conn, nil
			},
		}
		dial := sockets.Dialer("")
		for _, step := range []struct{ after, takes time.Duration }{{0, webTransportTimeout}, {time.Minute, 0}, {time.Hour, webTransportTimeout}} {
			time.Sleep(step.after)
			start := time.Now()
			if _, err := dial(t.Context(), ""); err != nil || time.Since(start) != step.takes {
				t.Errorf("%v later: took %v, error %v", step.after, time.Since(start), err)
			}
		}
		if _, err := sockets.Dialer(transport.WebTransport)(t.Context(), ""); err == nil {
			t.Error("a forced dial fell back")
		}
	})
}
