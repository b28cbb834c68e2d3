package load_test

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/board"
	"github.com/retick/retick/replay/board/post"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/replay/store/cluster"
	"github.com/retick/retick/replay/store/cluster/testdata/natstest"
	"github.com/retick/retick/transport/internal/tally"
)

var (
	boardTimes = flag.Int("board-times", 1000, "how many times a board has before it is killed; above the default, its answers are held to their target")
	boardKills = flag.Int("board-kills", 1, "how often its server is killed")
)

const pushLog = "r2-push"

func findPushBoard(name string, _ time.Time) (board.Board, bool) {
	spec, err := tally.Game.Spec(1, 1, tally.Setup{Ticks: 60})
	return board.Board{Spec: spec, Score: func(m *core.Match) (int64, bool) { return int64(tally.Game.State(m).Seats[0].Pushed), m.Over() }}, err == nil && name == "push"
}

func keyOf(player int) string { return fmt.Sprintf("the-key-of-player-%08d", player) }

// fillBoard writes the log's lines itself, since rerunning and syncing so many runs would take a long time. So it also
// holds the format still. A player's place is their number and one.
func fillBoard(t *testing.T, boards store.Boards, times int) {
	var lines []byte
	for _, player := range rand.New(rand.NewPCG(1, 2)).Perm(times) {
		sum := sha256.Sum256([]byte(keyOf(player)))
		text := fmt.Sprintf(`{"player":"key:%x","millis":1800000000000,"replay":"0%025d","name":"Driver %d","score":%d,"inputs":"%x"}`,
			sum[:16], player, player, player-times, sum[20:])
		lines = fmt.Appendf(lines, "%08x %s\n", crc32.ChecksumIEEE([]byte(text)), text)
	}
	must(t, boards.AppendBoard(t.Context(), pushLog, store.LogPlace{}, lines))
}

func askBoard(url string, request post.Request) (board.Standing, error) {
	body, _ := wire.Marshal(&request)
	response, err := http.Post(url+post.Path+"push", "", bytes.NewReader(body))
	if err != nil {
		return board.Standing{}, err
	}
	defer response.Body.Close()
	var answer post.Answer
	if body, err = io.ReadAll(response.Body); err == nil && (wire.Unmarshal(body, &answer) != nil || answer.Refusal != "") {
		err = fmt.Errorf("status %d: %s", response.StatusCode, body)
	}
	return answer.Standing, err
}

// pushRun returns a run that is no other player's.
func pushRun(t *testing.T, player int) []byte {
	found, _ := findPushBoard("push", time.Time{})
	match, err := tally.Game.Start(found.Spec)
	must(t, err)
	file, err := replay.Record(match, func(frame *core.PackedFrame) error {
		frame.Marks = core.AllPresent(1)
		match.SetInput(frame, 0, tally.Game.Pack(tally.Input{Push: uint8(player >> match.Tick() & 1)}))
		return nil
	})
	must(t, err)
	return file
}

// publishUntilKilled kills the server while runs are on their way, and returns the players whom it had answered.
func publishUntilKilled(t *testing.T, server *process, firstPlayer int) (answered []int) {
	const senders, enough = 3, 6
	var sending sync.WaitGroup
	taken := make(chan int, 1<<12)
	for sender := range senders {
		sending.Go(func() {
			for player := firstPlayer + sender; ; player += senders {
				if _, err := askBoard(server.url, post.Request{Key: keyOf(player), Replay: pushRun(t, player)}); err != nil {
					return
				}
				taken <- player
			}
		})
	}
	go func() {
		sending.Wait()
		close(taken)
	}()
	for player := range taken {
		if answered = append(answered, player); len(answered) == enough {
			time.Sleep(rand.N(20 * time.Millisecond))
			server.kill(t)
		}
	}
	if len(answered) < enough {
		t.Fatalf("the server took only %d runs", len(answered))
	}
	return answered
}

func TestABoardAnswersQuicklyAndOutlastsAKill(t *testing.T) {
	t.Run("folder", func(t *testing.T) {
		dir := t.TempDir()
		folder, err := store.OpenFolder(dir)
		must(t, err)
		fillBoard(t, folder, *boardTimes)
		must(t, folder.Close())
		killBoard(t, dir)
	})
	t.Run("NATS", func(t *testing.T) {
		url := natstest.Start(t)
		shared, err := cluster.Open(t.Context(), cluster.Options{URL: url, Node: "about:test", Name: tally.Game.Name})
		must(t, err)
		fillBoard(t, shared, *boardTimes)
		must(t, shared.Close())
		killBoard(t, t.TempDir(), "--nats", url)
	})
}

func killBoard(t *testing.T, dir string, nats ...string) {
	times, args := *boardTimes, append([]string{"--data", dir, "--listen", "0", "--max-uploads", "100000", "--max-requests", "100000"}, nats...)
	var answered []int
	for kill := range *boardKills {
		answered = append(answered, publishUntilKilled(t, start(t, "tally", args...), times+kill<<12)...)
	}
	server, began := start(t, "tally", args...), time.Now()
	var last board.Row
	for i, player := range answered {
		standing, err := askBoard(server.url, post.Request{Key: keyOf(player)})
		if must(t, err); standing.Own == nil {
			t.Fatalf("player %d was answered, and has no row after the kill", player)
		} else if last = *standing.Own; i == 0 {
			t.Logf("the first answer after a start took %v", time.Since(began))
		}
		if status := statusOf(t, server.url+"/replays/"+last.Replay+".rtk"); status != http.StatusOK {
			t.Errorf("the replay of %+v has the status %d", last, status)
		}
	}

	waits := make([]time.Duration, min(times/10, 1000))
	for i := range waits {
		player, asked := rand.IntN(times), time.Now()
		standing, err := askBoard(server.url, post.Request{Key: keyOf(player)})
		waits[i] = time.Since(asked)
		if must(t, err); standing.Own.Place != player+1 || standing.Rows[9].Name != "Driver 9" || standing.Total < times+len(answered) {
			t.Fatalf("player %d is shown %+v in %+v", player, standing.Own, standing)
		}
	}
	slices.Sort(waits)
	p99 := waits[len(waits)*99/100]
	t.Logf("%d times, and all %d runs that were answered before %d kills: the top and a place in %v (median) and %v (p99)",
		times, len(answered), *boardKills, waits[len(waits)/2], p99)
	if times > 1000 && p99 > 10*time.Millisecond {
		t.Errorf("the p99 is %v", p99)
	}

	// The operator withdraws a row while the server runs.
	where := nats
	if where == nil {
		where = []string{"--data", dir}
	}
	if out := operate(t, append(where, "show", "push", "--count", "1")...); !strings.Contains(out, "Driver 0") {
		t.Errorf("the operator is shown %s", out)
	}
	operate(t, append(where, "withdraw", "push", server.url+"/w/"+last.Replay)...)
	standing, err := askBoard(server.url, post.Request{Key: keyOf(answered[len(answered)-1])})
	if must(t, err); standing.Own != nil || statusOf(t, server.url+"/replays/"+last.Replay+".rtk") != http.StatusNotFound {
		t.Errorf("the row or its replay is still there: %+v", standing.Own)
	}
}

func statusOf(t *testing.T, url string) int {
	response, err := http.Get(url)
	must(t, err)
	must(t, response.Body.Close())
	return response.StatusCode
}

func operate(t *testing.T, args ...string) string {
	command := exec.CommandContext(t.Context(), os.Args[0], append([]string{"boards"}, args...)...)
	command.Env = append(os.Environ(), roleVariable+"=tally", "RETICK_NATS=")
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("boards %v: %v: %s", args, err, out)
	}
	return string(out)
}
