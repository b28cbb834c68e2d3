package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/board"
	"github.com/retick/retick/replay/board/post"
	"github.com/retick/retick/replay/board/ranking"
	"github.com/retick/retick/replay/jsonreplay"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/sim/lobby/picks"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/server"
)

var recordStored = flag.String("record-stored", "", "fill this `folder`, which holds only a layout.txt, for a new release")

func record(t *testing.T, release string) {
	compiled, dataDir, results := buildLayout(t, release), filepath.Join(release, "data"), &inbox{refuses: true}
	s := serveStore(t, checked(store.OpenFolder(dataDir))(t), server.Config{
		OnResult: results.take, Webhook: results.webhook(),
		Pages: fstest.MapFS{"index.html": {Data: []byte("<head></head>")}, "game.wasm": {Data: []byte(keptProgram)}},
	})
	backend := &backendFacts{Speed: 150}
	backend.recordBoard(t, s)
	backend.recordSave(t, s)

	client := s.join(play.Config{Name: "Kit", Picks: picks.Encode(picks.Race{Laps: 3, Bots: "pro"}), Assets: core.Assets{compiled}})
	playUntil(t, client, func() bool { return client.Token() != "" })
	client.SetSpeed(backend.Speed)
	client.Start()
	playUntil(t, client, pastTick(client, 400))
	client.Stop()
	playUntil(t, client, func() bool { return client.View().Result() != nil })
	first := *client.View().Result()
	race := s.verify(t, first.Replay)
	client.Start()
	playUntil(t, client, func() bool { return pastTick(client, 450)() && client.View().Matches == 2 })
	known := kept{client.View().Code, client.Token(), first.Replay, first.Checksum, client.Session().Sealed().Tick(), factsOf(t, compiled), backend}
	s.stop()
	backend.Build, backend.Undelivered = race.Spec.Build, results.results

	for _, lock := range []string{"lock", "boards/lock"} {
		_ = os.Remove(filepath.Join(dataDir, lock))
	}
	for name, data := range map[string][]byte{
		"compiled.rtrack": compiled, "kept.json": checked(json.MarshalIndent(known, "", "  "))(t),
		"replay.json": checked(jsonreplay.Export(sim.Game.Rules, race.Replay))(t), "nats.zip": recordNATS(t, dataDir),
	} {
		if err := os.WriteFile(filepath.Join(release, name), data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func (known *backendFacts) recordSave(t *testing.T, s running) {
	booked := checked(s.Book(t.Context(), room.Booking{
		Led: true, Reference: "final", Picks: picks.Encode(picks.Race{Track: "oval", Laps: 3, Bots: "basic"}),
		Reserved: []room.Reservation{{Identity: room.Identity{ID: "7", Name: "Ada", Rating: 1200}}},
	}))(t)
	client := s.join(play.Config{Code: booked.Code, Token: booked.Tokens[0]})
	playUntil(t, client, func() bool { return client.Me() != 0 })
	client.Start()
	client.SetInput(0, sim.Game.Pack(input.Input{Throttle: input.Full}))
	playUntil(t, client, pastTick(client, 400))
	known.SaveToken = client.Token()
	client.SaveMatch()
	playUntil(t, client, func() bool { return client.View().Result() != nil })
	known.Save, known.Saved = client.View().Result().Saved, s.verify(t, client.View().Result().Replay).Checksums[5]
	client.Leave()
}

func (known *backendFacts) recordBoard(t *testing.T, s running) {
	trial, _ := lobby.FindBoard(sampleBoard, time.Now())
	// Each driver coasts for a while after the start, so that no two runs are the same.
	publish := func(name string, coasting core.Tick) (board.Row, []byte) {
		match := checked(sim.Game.Start(trial.Spec))(t)
		file := checked(replay.Record(match, func(frame *core.PackedFrame) error {
			if frame.Marks = core.AllPresent(1); match.Tick() > coasting {
				match.SetInput(frame, 0, driveLikeABot(match, 0))
			}
			return nil
		}))(t)
		answer := s.post(t, post.Request{Key: keyOf(name), Name: name, Replay: file})
		if answer.Refusal != "" {
			t.Fatal(answer.Refusal)
		}
		run := checked(trial.Judge(sim.Game.Rules, checked(replay.Parse(file))(t), board.Judging{Name: name}))(t)
		return *answer.Standing.Own, run.Inputs[:]
	}
	var struck board.Row
	publish("Zoë", 410)
	_, known.Withdrawn = publish("Bo", 420)
	struck, known.Barred = publish("Cy", 430)
	s.post(t, post.Request{Key: keyOf("Bo"), Withdraw: true})
	ledger, log := ranking.New(s.boards, func(err error) { t.Error(err) }), ranking.LogName(sim.Revision, sampleBoard)
	if err := errors.Join(ledger.Strike(t.Context(), log, struck.Replay), ledger.Compact(t.Context())); err != nil {
		t.Fatal(err)
	}
	publish("Di", 440)
	known.Revision, known.Rows = sim.Revision, s.post(t, post.Request{}).Standing.Rows
}

// recordNATS moves a copy of a data folder into NATS, and returns an archive of what that has stored.
func recordNATS(t *testing.T, dataDir string) []byte {
	natsDir := t.TempDir()
	// NATS stops when this ends.
	t.Run("recording", func(t *testing.T) {
		shared := onNATS(t, natsDir, copyOf(t, os.DirFS(dataDir)))
		checked(shared.Prune(t.Context(), time.Time{}))(t)
		_ = shared.Close()
	})
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	if err := errors.Join(archive.AddFS(os.DirFS(natsDir)), archive.Close()); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}
