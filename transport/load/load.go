package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/netconn"
	"github.com/retick/retick/transport/native"
	"github.com/retick/retick/transport/room/message"
)

const (
	// rampEvery spaces the rooms' openings, so that handshakes do not swamp the rooms that are playing. It is no
	// whole number of frames, or every room's players would send at the same moment.
	rampEvery = 43 * time.Millisecond
	// patience is how long a room may get nowhere before it counts as lost. It is above a recovered match's wait for its players.
	patience = 45 * time.Second
)

// Config describes a run. Rules and Servers are required.
type Config struct {
	Rules *core.Rules
	// Builds, if set, are the rules of each build that the servers run, by name, for a run through a deploy. A player who
	// is turned away as another build comes back as the next, as a page does.
	Builds map[string]*core.Rules
	// Servers are URLs of the same server or cluster. Each dial takes the next, as a load balancer would.
	Servers []string
	// Rooms defaults to one, and Players, for each room, to eight.
	Rooms, Players int
	// Transport defaults to WebTransport, with no fallback.
	Transport transport.Kind
	// Picks are each room's, in the game's encoding.
	Picks []byte
	// Drive gives a seat's next input from its client's predicted state. If nil, inputs are zero.
	Drive func(match *core.Match, seat int) core.PackedInput
	// Live, if set, is kept up to date during the run.
	Live *Live
}

// Run plays until ctx ends. Then it ends each room's match, leaves, and verifies
// the replays. The error is for a run that could not be made: a fault that it
// finds is in the report.
func Run(ctx context.Context, config Config) (Report, error) {
	if config.Rules == nil || len(config.Servers) == 0 {
		return Report{}, errors.New("a load needs Rules and a server")
	}
	config.Rooms, config.Players = cmp.Or(config.Rooms, 1), cmp.Or(config.Players, 8)
	config.Transport, config.Live = cmp.Or(config.Transport, transport.WebTransport), cmp.Or(config.Live, &Live{})
	web := &http.Transport{Proxy: http.ProxyFromEnvironment}
	defer web.CloseIdleConnections()
	r := &run{Config: config, http: &http.Client{Transport: web}}
	for _, server := range config.Servers {
		r.dials = append(r.dials, native.Dialer(server, native.Options{Only: config.Transport, HTTP: r.http}))
	}

	var playing sync.WaitGroup
	var tables []*table
	for i := 0; i < config.Rooms && ctx.Err() == nil; i++ {
		t := newTable(r, i)
		tables = append(tables, t)
		playing.Go(func() { t.play(ctx) })
		select {
		case <-time.After(rampEvery):
		case <-ctx.Done():
		}
	}
	playing.Wait()

	report := Report{Rooms: len(tables), Players: len(tables) * config.Players, Transport: config.Transport, Failures: []string{}}
	for _, t := range tables {
		for _, result := range t.results {
			if err := r.verify(context.WithoutCancel(ctx), result); err != nil {
				t.failf("replay %q: %v", result.Replay, err)
			} else {
				report.ReplaysVerified++
			}
		}
		report.add(t)
	}
	report.measure(config.Live)
	return report, nil
}

type run struct {
	Config
	http  *http.Client
	dials []transport.Dial
}

// verify checks that a result's link still gives the match that was shown.
func (r *run) verify(ctx context.Context, result message.Result) (err error) {
	if result.Replay == "" {
		return errors.New("the server could not save the match")
	}
	var data []byte
	for _, server := range r.Servers {
		if data, err = r.download(ctx, netconn.ServerURL(server)+"/replays/"+result.Replay+replay.Extension); err == nil {
			break
		}
	}
	if err != nil {
		return err
	}
	rules := r.Rules
	if parsed, err := replay.Parse(data); err == nil {
		rules = cmp.Or(r.Builds[parsed.Spec.Build], rules)
	}
	summary, err := replay.Verify(rules, data, replay.Limits{})
	if err != nil {
		return err
	}
	if match := summary.Match; match.Tick() != result.Ticks || match.Checksum() != result.Checksum {
		return fmt.Errorf("it ends at tick %d with checksum %016x, and tick %d with %016x was shown", match.Tick(), match.Checksum(), result.Ticks, result.Checksum)
	}
	return nil
}

func (r *run) download(ctx context.Context, url string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := r.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %s", response.Status)
	}
	return io.ReadAll(io.LimitReader(response.Body, replay.MaxFileBytes))
}
