package main

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/board"
	"github.com/retick/retick/replay/board/post"
	"github.com/retick/retick/replay/board/ranking"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/server"
)

// backendFacts are what a server has stored since the second release, beside its rooms and replays.
type backendFacts struct {
	// Build is named by the replay, which was raced at Speed. Its one program is keptProgram.
	Build string
	Speed int
	// Save is a booked room's match. Its player has SaveToken, and had got as far as Saved.
	Save, SaveToken string
	Saved           core.Checksum
	// Undelivered are waiting for both OnResult and the webhook.
	Undelivered []room.Finished
	// Rows are those of sampleBoard under Revision, which also knows the inputs of a withdrawn run and of a barred one.
	Revision          core.Revision
	Rows              []board.Row
	Withdrawn, Barred []byte
}

const keptProgram, sampleBoard = "\x00asm\x01\x00\x00\x00", "speedway-formula"

// inbox is a game's backend.
type inbox struct {
	sync.Mutex
	refuses bool
	results []room.Finished
	posted  []string
}

func (b *inbox) take(_ context.Context, f room.Finished) error {
	b.Lock()
	defer b.Unlock()
	if !slices.ContainsFunc(b.results, func(had room.Finished) bool { return had.ID == f.ID }) {
		b.results = append(b.results, f)
	}
	return b.answer()
}

func (b *inbox) RoundTrip(r *http.Request) (*http.Response, error) {
	b.Lock()
	defer b.Unlock()
	b.posted = append(b.posted, r.Header.Get("webhook-id"))
	if err := b.answer(); err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: http.StatusNoContent, Body: http.NoBody}, nil
}

func (b *inbox) answer() error {
	if b.refuses {
		return errors.New("the backend is down")
	}
	return nil
}

func (b *inbox) webhook() *server.Webhook {
	return &server.Webhook{URL: "https://backend.test/results", Secret: strings.Repeat("A", 32), Transport: b}
}

// find returns a result once it has come both ways.
func (b *inbox) find(id string) (room.Finished, bool) {
	b.Lock()
	defer b.Unlock()
	at := slices.IndexFunc(b.results, func(f room.Finished) bool { return f.ID == id })
	if at < 0 || !slices.Contains(b.posted, id) {
		return room.Finished{}, false
	}
	return b.results[at], true
}

func (r running) post(t *testing.T, request post.Request) (answer post.Answer) {
	t.Helper()
	if err := wire.Unmarshal(r.ask(t, post.Path+sampleBoard, checked(wire.Marshal(&request))(t)), &answer); err != nil {
		t.Fatal(err)
	}
	return answer
}

func keyOf(player string) string { return player + strings.Repeat("-", post.MinKeyLength) }

func (known *backendFacts) check(t *testing.T, s running, race replay.Summary, results *inbox) {
	if race.Spec.Build != known.Build || race.Spec.Speed != known.Speed {
		t.Errorf("the replay names the build %q, and the speed %d", race.Spec.Build, race.Spec.Speed)
	}
	if got := s.ask(t, "/builds/"+known.Build+"/game.wasm", nil); string(got) != keptProgram {
		t.Errorf("the kept build's program is %q", got)
	}

	client := s.join(play.Config{Code: known.Save, Token: known.SaveToken})
	defer client.Close()
	playUntil(t, client, pastTick(client, known.Saved.Tick))
	seats := slices.Clone(client.Seats())
	client.Stop()
	playUntil(t, client, func() bool { return client.View().Result() != nil && client.View().Result().Replay != "" })
	resumed := s.verify(t, client.View().Result().Replay)
	if sum, _ := resumed.ChecksumAt(known.Saved.Tick); sum != known.Saved.Sum || resumed.Spec.Names[0] != "Ada" || !slices.Equal(seats, []int{0}) {
		t.Errorf("the saved match went on from the checksum %x, in seats %v among %q", sum, seats, resumed.Spec.Names)
	}

	for _, want := range known.Undelivered {
		var got room.Finished
		playUntil(t, client, func() (came bool) {
			got, came = results.find(want.ID)
			return came
		})
		if text := checked(json.Marshal(got))(t); string(text) != string(checked(json.Marshal(want))(t)) || got.EndedAt == 0 || len(got.Picks) == 0 {
			t.Errorf("a result is delivered as %+v, and was %+v", got, want)
		}
	}

	for _, row := range known.Rows {
		if names := s.verify(t, row.Replay).Spec.Names; names[0] != row.Name {
			t.Errorf("%s's row has a replay of %q", row.Name, names)
		}
	}
	ledger, log := ranking.New(s.boards, func(err error) { t.Error(err) }), ranking.LogName(known.Revision, sampleBoard)
	if rows := checked(ledger.Standing(t.Context(), log, "", board.Query{}))(t).Rows; !reflect.DeepEqual(rows, known.Rows) {
		t.Errorf("the board has %+v, and had %+v", rows, known.Rows)
	}
	for want, inputs := range map[error][]byte{ranking.ErrCopied: known.Withdrawn, ranking.ErrBarred: known.Barred} {
		entry := ranking.Entry{Player: "id:somebody"}
		copy(entry.Run.Inputs[:], inputs)
		if err := ledger.Add(t.Context(), log, entry, func(string) error { return nil }); !errors.Is(err, want) {
			t.Errorf("a run that the board has had gives %v, want %v", err, want)
		}
	}
}
