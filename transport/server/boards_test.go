package server_test

import (
	"context"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/board"
	"github.com/retick/retick/replay/board/post"
	"github.com/retick/retick/replay/board/ranking"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/server"
)

const adasKey, bosKey = "ada-ada-ada-ada-ada-ada", "bo-bo-bo-bo-bo-bo-bo-bo"

// withBoards has a board of the most pushed in a second, and some that misbehave.
func withBoards(config *server.Config) {
	config.Rules, config.Lobby, config.Preview = tally.Game.Rules, nil, nil
	config.Boards = func(name string, _ time.Time) (board.Board, bool) {
		spec, _ := tally.Game.Spec(1, 1, tally.Setup{Ticks: 60})
		found := board.Board{Spec: spec, HighestFirst: true, Closed: name == "closed", Score: func(m *core.Match) (int64, bool) {
			if name == "faulty-score" {
				panic("a fault in Score")
			}
			return int64(tally.Game.State(m).Seats[0].Pushed), m.Over()
		}}
		if name == "faulty" {
			panic("a fault in Find")
		}
		return found, name != "missing"
	}
}

func runOf(t *testing.T, seed uint64, push uint8) []byte {
	spec, err := tally.Game.Spec(seed, 1, tally.Setup{Ticks: 60})
	must(t, err)
	match, err := tally.Game.Start(spec)
	must(t, err)
	file, err := replay.Record(match, func(frame *core.PackedFrame) error {
		frame.Marks = core.AllPresent(1)
		match.SetInput(frame, 0, tally.Game.Pack(tally.Input{Push: push}))
		return nil
	})
	must(t, err)
	return file
}

func (r *rig) postToBoard(name string, request post.Request, headers ...string) answer {
	r.t.Helper()
	body, err := wire.Marshal(&request)
	must(r.t, err)
	return r.ask(http.MethodPost, post.Path+name, body, headers...)
}

// askBoard expects a refusal that has a text in it, or else none.
func (r *rig) askBoard(name string, request post.Request, refusal string) board.Standing {
	r.t.Helper()
	var got post.Answer
	must(r.t, wire.Unmarshal([]byte(r.postToBoard(name, request).want(r.t, http.StatusOK).body), &got))
	if !strings.Contains(got.Refusal, refusal) || (got.Refusal == "") != (refusal == "") {
		r.t.Fatalf("the refusal is %q, want %q", got.Refusal, refusal)
	}
	return got.Standing
}

func TestARunIsPublishedShownAndWithdrawnByItsPlayerAlone(t *testing.T) {
	inVirtualTime(t, withBoards, func(t *testing.T, v *virtualRig) {
		v.askBoard("push", post.Request{Key: adasKey, Name: "<script>\u202eAda\n", Replay: runOf(t, 1, 2)}, "")
		own := v.askBoard("push", post.Request{Key: bosKey, Replay: runOf(t, 1, 3)}, "").Own
		if own == nil || own.Place != 1 || own.Score != 180 || own.Name != "Player" {
			t.Fatalf("the better run has the row %+v", own)
		}
		page := v.get("/boards/push?skip=1&count=5").want(t, http.StatusOK)
		var public board.Standing
		must(t, json.Unmarshal([]byte(page.body), &public))
		if public.Total != 2 || len(public.Rows) != 1 || public.Rows[0].Name != "<script>Ada" || strings.Contains(page.body, "<") || strings.Contains(page.body, "key") {
			t.Fatalf("anybody is shown %s", page.body)
		}
		if page.header.Get("Content-Type") != "application/json" || page.header.Get("Access-Control-Allow-Origin") != "*" {
			t.Errorf("its headers are %v", page.header)
		}

		link := "/replays/" + public.Rows[0].Replay + ".rtk"
		v.askBoard("push", post.Request{Key: bosKey, Replay: []byte(v.get(link).want(t, http.StatusOK).body)}, "on the board already")
		v.askBoard("push", post.Request{Key: "somebody-else-altogether", Withdraw: true}, "")
		v.askBoard("push", post.Request{Withdraw: true}, "who the player is")
		v.get(link).want(t, http.StatusOK)
		if left := v.askBoard("push", post.Request{Key: adasKey, Withdraw: true}, ""); left.Total != 1 || left.Own != nil {
			t.Errorf("after the withdrawal the board is %+v", left)
		}
		v.get(link).want(t, http.StatusNotFound)
		time.Sleep(11 * time.Minute)
		log, err := os.ReadFile(filepath.Join(v.dir, "boards", ranking.LogName(tally.Game.Revision, "push")+".log"))
		if must(t, err); strings.Contains(string(log), "Ada") || !strings.Contains(string(log), `"Player"`) {
			t.Errorf("the log should have only the name that is still shown, and is\n%s", log)
		}
	})
}

func TestABoardSaysWhyItTakesNoRun(t *testing.T) {
	inVirtualTime(t, func(config *server.Config) {
		withBoards(config)
		config.Limits.UploadsPerHour, config.Limits.UploadBytes = 7, 64<<10
	}, func(t *testing.T, v *virtualRig) {
		// As for a browser, the server then reads the rest of a body that it has refused, and does not hang up on it.
		v.http.Transport.(*http.Transport).DisableKeepAlives = false
		good := post.Request{Key: adasKey, Replay: runOf(t, 1, 2)}
		v.askBoard("missing", good, "no such board")
		v.get("/boards/No.Name").want(t, http.StatusNotFound, "no such board")
		v.get("/boards/push?count=101").want(t, http.StatusBadRequest, "at most 100")
		v.ask(http.MethodPost, "/boards/push", []byte("junk")).want(t, http.StatusBadRequest)
		v.postToBoard("push", good, "Origin", "https://elsewhere.example").want(t, http.StatusForbidden)
		v.postToBoard("faulty", good).want(t, http.StatusInternalServerError, "fault")
		v.wantLogged("a fault in Find")

		v.askBoard("closed", good, "has closed")
		v.askBoard("push", post.Request{Key: "short", Replay: good.Replay}, "at least 20")
		v.askBoard("push", post.Request{Key: adasKey, Replay: runOf(t, 2, 2)}, "its seed is not")
		v.askBoard("push", post.Request{Key: adasKey, Replay: []byte("no replay at all")}, "does not take this run")
		v.askBoard("push", post.Request{Key: adasKey, Replay: make([]byte, 65<<10)}, "larger than the server's limit")
		v.postToBoard("faulty-score", good).want(t, http.StatusInternalServerError, "fault")
		v.wantLogged("a fault in Score")

		v.askBoard("push", good, "")
		v.postToBoard("push", good).want(t, http.StatusTooManyRequests, "7 uploads an hour")
		if got := v.askBoard("push", post.Request{Key: adasKey}, ""); got.Total != 1 || got.Own == nil {
			t.Errorf("one who has sent too many is shown %+v", got)
		}
	})
}

func TestAPageOfAnotherSiteCanReadThatItAsksABoardTooOften(t *testing.T) {
	inVirtualTime(t, func(config *server.Config) {
		withBoards(config)
		config.Limits.RequestsPerMinute = 2
	}, func(t *testing.T, v *virtualRig) {
		v.get("/boards/push")
		v.get("/boards/push")
		refused := v.get("/boards/push").want(t, http.StatusTooManyRequests, "2 requests a minute")
		if refused.header.Get("Access-Control-Allow-Origin") != "*" {
			t.Errorf("its headers are %v", refused.header)
		}
	})
}

func TestAnAdmittedPlayerHasOneRowFromAnyDevice(t *testing.T) {
	inVirtualTime(t, func(config *server.Config) {
		withBoards(config)
		config.Admit = func(_ context.Context, applicant server.Applicant) (room.Identity, error) {
			if applicant.Credential != "ada's ticket" || applicant.Purpose != server.ToRank {
				return room.Identity{}, server.Refuse("Sign in first.")
			}
			return room.Identity{ID: "7", Name: "Ada"}, nil
		}
	}, func(t *testing.T, v *virtualRig) {
		v.askBoard("push", post.Request{Key: bosKey, Replay: runOf(t, 1, 2)}, "Sign in first")
		v.askBoard("push", post.Request{Key: adasKey, Credential: "ada's ticket", Name: "Bo", Replay: runOf(t, 1, 2)}, "")
		got := v.askBoard("push", post.Request{Key: bosKey, Credential: "ada's ticket", Replay: runOf(t, 1, 3)}, "")
		if got.Total != 1 || got.Own.Name != "Ada" || got.Own.Score != 180 {
			t.Errorf("the board is %+v", got)
		}
		if seen := v.askBoard("push", post.Request{Key: adasKey, Credential: "forged"}, ""); seen.Total != 1 || seen.Own != nil {
			t.Errorf("a stranger is shown %+v", seen)
		}
	})
}
