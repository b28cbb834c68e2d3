package trials_test

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/client/browser/ui"
	"github.com/retick/retick/client/internal/clienttest"
	"github.com/retick/retick/client/online"
	"github.com/retick/retick/client/racing/flow"
	"github.com/retick/retick/client/racing/internal/controls"
	"github.com/retick/retick/client/racing/trials"
	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/board"
	"github.com/retick/retick/replay/board/post"
	"github.com/retick/retick/replay/board/ranking"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/sim/laptime"
	"github.com/retick/retick/sim/lobby"
)

// server judges and ranks as a real one does, with no HTTP in between.
type server struct {
	*clienttest.World
	t      *testing.T
	folder *store.Folder
	ledger *ranking.Ledger
	// ahead is how far its clock is from the tabs', and replays counts those that it was sent.
	ahead   time.Duration
	replays int
}

type browser struct {
	online.Platform
	*server
	tab *clienttest.Tab
}

func (b browser) Get(_ context.Context, url string) ([]byte, error) {
	return b.folder.Replay(context.Background(), strings.TrimSuffix(path.Base(url), replay.Extension))
}

func (b browser) Post(_ context.Context, url, _ string, body []byte) ([]byte, error) {
	if b.Offline.Load() {
		return nil, errors.New("the server could not be reached")
	}
	var request post.Request
	var answer post.Answer
	ctx, name, now := context.Background(), path.Base(url), time.Now().Add(b.ahead)
	found, _ := lobby.FindBoard(name, now)
	err := wire.Unmarshal(body, &request)
	if request.Withdraw {
		err = b.ledger.Withdraw(ctx, name, request.Key)
	} else if request.Replay != nil {
		b.replays++
		sent, _ := replay.Parse(request.Replay)
		entry := ranking.Entry{Player: request.Key, Name: request.Name}
		if entry.Run, err = found.Judge(sim.Game.Rules, sent, board.Judging{Name: request.Name}); err == nil {
			err = b.ledger.Add(ctx, name, entry, func(id string) error { return b.folder.PutReplay(ctx, id, entry.Run.Replay) })
		}
	}
	if err != nil {
		answer.Refusal = err.Error()
	}
	answer.Standing, _ = b.ledger.Standing(ctx, name, request.Key, request.Query)
	answer.Standing.UnixTime, answer.Standing.Closed = now.Unix(), found.Closed
	return wire.Marshal(&answer)
}

func inWorld(t *testing.T, test func(*testing.T, *server)) {
	synctest.Test(t, func(t *testing.T) {
		folder, err := store.OpenFolder(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = folder.Close() }()
		test(t, &server{World: clienttest.NewWorld(t, sim.Game.Rules, lobby.Rules{}), t: t, folder: folder, ledger: ranking.New(folder, func(err error) { t.Error(err) })})
	})
}

type tab struct {
	*flow.Flow
	reader  clienttest.Reader
	browser browser
	stop    func()
	// dawdle is how many ticks the player waits before they drive, as a bot would.
	dawdle int
}

func (s *server) open(in *clienttest.Tab) *tab {
	b, rig := &tab{browser: browser{in, s, in}}, &controls.Rig{}
	b.Flow = flow.Open(b.browser)
	b.stop = s.EachFrame(func() {
		if v := b.Visit; v != nil && v.Match != nil && int(v.Match.Tick()) > b.dawdle {
			b.Client.Advance(clienttest.Frame, sim.Game.Pack(sim.CourseOf(v.Match).BotInput(sim.Game.State(v.Match), 0)))
			b.Advance(0, rig, false)
		} else {
			b.Advance(clienttest.Frame, rig, false)
		}
	})
	b.reader = clienttest.Reader{World: s.World, Page: func() ui.Node {
		switch b.Page() {
		case flow.TitlePage:
			return b.Entries(flow.Alone)
		case flow.ResultsPage:
			return b.Claimant().Results(b.Visit.Outcome)
		case trials.Page:
			return b.Screen().Node()
		default:
			return ui.Node{}
		}
	}}
	return b
}

func (b *tab) reaches(page flow.Page) {
	b.browser.Until(string(page), func() bool { return b.Page() == page }, func() any { return fmt.Sprint(b.Page(), " with ", b.Client.Problem()) })
}

func (b *tab) reload() *tab {
	b.Client.Unload()
	b.stop()
	return b.browser.open(b.browser.tab)
}

const shortTrial = "/?trials=speedway-formula"

func TestATimeIsPublishedOnlyWhenAskedAndCanBeWatchedRacedAndWithdrawn(t *testing.T) {
	inWorld(t, func(t *testing.T, s *server) {
		ada := s.open(s.NewTab("/"))
		ada.reader.Press("Time trial", "Big Top Speedway")
		ada.reader.Sees("Nobody has published")
		ada.reader.Press("Drive")
		// A reload in the middle is no help from a bot.
		s.Run(8 * time.Second)
		ada = ada.reload()
		ada.reader.Sees("This time would be 1st")
		if s.replays > 0 {
			t.Fatal("a replay was sent before the player asked")
		}
		adasTime := laptime.Format(ada.Visit.Outcome.Own.Ticks)
		ada.reader.Type("Your name on the board", "<b>Ada</b>")
		ada.reader.Press("Publish")
		ada.reader.Sees("You are 1st of 1 on the board, with " + adasTime)

		bob := s.open(s.NewTab(shortTrial))
		bob.reader.Sees("<b>Ada</b> | " + adasTime)
		bob.reader.Press("Watch the replay of 1st place")
		bob.reaches(flow.TheatrePage)
		bob.Client.CloseTheatre()
		bob.dawdle = 40 * sim.TickRate
		bob.reader.Press("Race the ghost of 1st place")
		if bob.reaches(flow.RacePage); laptime.Format(bob.Visit.Rival.RaceTicks()) != adasTime {
			t.Errorf("the ghost takes %d ticks", bob.Visit.Rival.RaceTicks())
		}
		bob.reader.Sees("This is your best time here")
		// A time that was left on Results can be published on another visit.
		bob.reader.Press("See the board")
		bob = bob.reload()
		bob.reader.Press("Publish")
		bob.reader.Sees(" of 2 on the board")

		ada.reader.Press("See the board", "Withdraw my time")
		ada.Client.Dismiss(true)
		if ada.reader.Sees("1 time |"); ada.reader.Shows("You are") || ada.reader.Shows("<b>Ada</b> |") {
			t.Errorf("after withdrawing, the page has %s", ada.Screen().Node())
		}
	})
}

func TestARunThatWasGivenUpOrTakenOverIsNotOffered(t *testing.T) {
	inWorld(t, func(t *testing.T, s *server) {
		ada := s.open(s.NewTab(shortTrial))
		ada.reader.Press("Drive")
		s.Run(8 * time.Second)
		ada.Visit.Finish()
		ada.reader.Sees("Only a run that you drive from start to finish")

		ada.Client.Watch(ada.Visit.Outcome.Recording, 5*sim.TickRate)
		ada.TakeOver(0)
		ada.reaches(flow.ResultsPage)
		if s.Run(time.Second); !ada.Visit.Outcome.Own.Finished || !ada.reader.Shows("Only a run") || ada.reader.Shows("Publish") {
			t.Errorf("a take-over is shown %s", ada.reader.Page())
		}
	})
}

func TestTheDailyChallengeIsTheServersDayAndATrialNeedsNoServer(t *testing.T) {
	inWorld(t, func(t *testing.T, s *server) {
		s.ahead = 72 * time.Hour
		ada := s.open(s.NewTab("/?trials=nonsense"))
		ada.reader.Sees("That link names no board")
		s.Run(time.Second)
		ada.reader.Press("Today's board")
		if want := lobby.DailyTrial(time.Now().Add(s.ahead)).Name; ada.Place() != want {
			t.Errorf("today is %s, not %s", ada.Place(), want)
		}
		ada.reader.Press("Day before", "Day before")
		ada.reader.Sees("closed")

		s.Offline.Store(true)
		bob := s.open(s.NewTab(shortTrial))
		bob.reader.Sees("The server could not be reached.")
		bob.reader.Press("Drive")
		bob.reader.Sees("This is your best time here")
		bob.reader.Sees("The server could not be reached.")
		s.Offline.Store(false)
		bob.reader.Press("Fetch again", "Publish")
		bob.reader.Sees("You are 1st")
	})
}
