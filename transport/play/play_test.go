package play_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/protocol"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

func solo(t *testing.T, config play.SoloConfig) *play.Client {
	t.Helper()
	config.Rules = tally.Game.Rules
	client, err := play.Solo(config)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func run(client *play.Client, frames int) {
	for range frames {
		client.Update(frame)
	}
}

func verified(t *testing.T, client *play.Client) replay.Summary {
	t.Helper()
	file, err := client.Replay()
	if err != nil {
		t.Fatal(err)
	}
	summary, err := replay.Verify(tally.Game.Rules, file, replay.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return summary
}

func TestSoloLosesNoInputAndNeverRewindsAtAnyFrameRate(t *testing.T) {
	for name, frames := range map[string][]time.Duration{
		"240 Hz": {time.Second / 240}, "60 Hz": {frame}, "20 Hz": {time.Second / 20}, "5 Hz": {time.Second / 5},
		"hitching": {frame, frame, frame, frame, frame, frame, 12 * frame, frame, frame, frame, time.Minute},
	} {
		client := solo(t, play.SoloConfig{})
		taps := 0
		for i := 0; i < 5000 && client.View().Result() == nil; i++ {
			client.SetInput(0, tally.Game.Pack(tally.Input{Push: uint8(i), Tap: i%8 < 4}))
			client.Update(frames[i%len(frames)])
			for _, event := range client.Events() {
				if event.Status == rollback.Predicted {
					taps++
				}
			}
		}
		seat, stats := tally.Game.State(verified(t, client).Match).Seats[0], client.Session().Stats()
		if seat.Away != 0 || stats.LateInputs != 0 || stats.Rewinds != 0 || stats.InputDelay != 0 || taps == 0 || taps != int(seat.Taps) {
			t.Errorf("%s: %d taps heard, seat %+v, %d late, %d rewinds, delay %d", name, taps, seat, stats.LateInputs, stats.Rewinds, stats.InputDelay)
		}
	}
}

func TestPauseStopsASoloMatch(t *testing.T) {
	client := solo(t, play.SoloConfig{})
	run(client, 100)
	before := client.Session().Predicted().Tick()
	client.SetPaused(true)
	run(client, 1000)
	if after := client.Session().Predicted().Tick(); after != before || before == 0 || !client.Paused() {
		t.Errorf("the tick went from %d to %d", before, after)
	}
	if _, err := client.Replay(); !errors.Is(err, play.ErrNoReplay) {
		t.Errorf("a replay before the end: %v", err)
	}
	client.Stop()
	run(client, 3)
	if ticks := verified(t, client).Ticks; ticks > before || ticks < before-5 {
		t.Errorf("stopped at tick %d, the replay has %d", before, ticks)
	}
}

func TestTapsWhileASoloMatchIsPausedAreNotPlayed(t *testing.T) {
	client := solo(t, play.SoloConfig{})
	run(client, 100)
	client.SetPaused(true)
	for i := range 6 {
		client.SetInput(0, tally.Game.Pack(tally.Input{Push: 7, Tap: i%2 == 0}))
		run(client, 1)
	}
	client.SetPaused(false)
	run(client, 30)
	if seat := tally.Game.State(client.Session().Sealed()).Seats[0]; seat.Taps != 0 || seat.LastPush != 7 {
		t.Errorf("after the pause the seat has %+v", seat)
	}
}

func TestSoloPlaysAGivenSpecAndTakesOverItsReplay(t *testing.T) {
	spec, _ := tally.Game.Spec(42, 3, tally.Setup{Ticks: 200})
	client := solo(t, play.SoloConfig{Spec: &spec, Players: make([]message.Entrant, 2), Seats: []int{2, 0}})
	client.SetInput(0, tally.Game.Pack(tally.Input{Push: 1}))
	run(client, 300)
	first := verified(t, client)
	if seats := tally.Game.State(first.Match).Seats; first.Spec.Seed != 42 || seats[2].Pushed != 200 || seats[1].Mark != core.Empty {
		t.Fatalf("seed %d, seats %+v", first.Spec.Seed, seats)
	}

	player, _ := replay.NewPlayer(tally.Game.Rules, first.Replay)
	_ = player.Seek(77)
	client = solo(t, play.SoloConfig{From: player, Seats: []int{1}})
	client.SetInput(0, tally.Game.Pack(tally.Input{Push: 1}))
	run(client, 300)
	if seats := tally.Game.State(verified(t, client).Match).Seats; seats[2].Pushed != 77 || seats[1].Pushed != 123 {
		t.Errorf("seats %+v", seats)
	}

	_ = player.Seek(200)
	for name, config := range map[string]play.SoloConfig{
		"from the end": {From: player}, "no such seat": {Spec: &spec, Seats: []int{3}}, "bad picks": {Picks: []byte{0xc1}},
		"a shared seat": {Spec: &spec, Players: make([]message.Entrant, 2), Seats: []int{1, 1}},
	} {
		config.Rules = tally.Game.Rules
		if _, err := play.Solo(config); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func TestAHostTellsItsClientsThatItHasClosed(t *testing.T) {
	host, err := play.NewHost(room.Config{Rules: tally.Game.Rules})
	if err != nil {
		t.Fatal(err)
	}
	client := host.Join(play.Config{Rules: tally.Game.Rules})
	client.Update(frame)
	host.Update(frame)
	host.Close()
	client.Update(frame)
	if refusal, _ := errors.AsType[*transport.Refusal](client.Err()); client.Status() != roomlink.Closed || refusal == nil || refusal.Cause != transport.NoRoom {
		t.Errorf("%v: %v", client.Status(), client.Err())
	}
}

// FuzzClient has a server send any two packets to a client that is in a match.
func FuzzClient(f *testing.F) {
	spec, _ := tally.Game.Spec(1, 2, tally.Setup{})
	f.Add(message.Encode(&protocol.Match{Number: 1, Spec: &spec, Seats: []int{1}}), []byte{byte(protocol.NetcodeKind(1)), 1, 2, 3})
	f.Add(message.Encode(&message.View{Matches: 1, Phase: message.PhasePlaying, Players: []message.Player{{Member: 1, Seat: 40}}}), []byte{byte(protocol.KindPing), 1})
	f.Fuzz(func(t *testing.T, first, second []byte) {
		near, server := transport.Pipe()
		client := play.Join(play.Config{Rules: tally.Game.Rules, Dial: dialing(near), DialInPlace: true})
		welcome, match := message.Encode(&message.Welcome{Member: 1}), message.Encode(&protocol.Match{Number: 1, Spec: &spec, Seats: []int{0}})
		for _, data := range [][]byte{welcome, match, first, second} {
			_ = server.SendMessage(data)
			client.Update(frame)
			client.SetInput(0, core.PackedInput{1})
		}
		if (client.Status() == roomlink.Closed) != (client.Err() != nil) {
			t.Fatalf("%v with error %v", client.Status(), client.Err())
		}
	})
}

func dialing(conn transport.Conn) transport.Dial {
	return func(context.Context, string) (transport.Conn, error) { return conn, nil }
}

func TestSoloDoesNotTakeSlowFramesForASlowNetwork(t *testing.T) {
	for speed, ticks := range map[int]core.Tick{0: 240, 50: 120, 300: 720} {
		spec, _ := tally.Game.Spec(1, 1, tally.Setup{Ticks: 10_000})
		client := solo(t, play.SoloConfig{Spec: &spec, Speed: speed})
		run(client, 60)
		from, checksums := client.Session().Sealed().Tick(), 0
		for range 10 {
			client.Update(400 * time.Millisecond)
			checksums += len(client.Output().Checksums)
		}
		played, ahead := client.Session().Sealed().Tick()-from, client.Session().Stats().Prediction
		if played < ticks-1 || played > ticks+1 || checksums != int(ticks/60) || ahead > 6 {
			t.Errorf("at speed %d, 4 s were %d ticks with %d checksums, and it predicts %d", speed, played, checksums, ahead)
		}
	}
}
