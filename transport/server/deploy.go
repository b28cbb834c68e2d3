package server

// In a rolling deploy, servers of two builds share a store. Each asks the others what they run and whether they are
// draining, and gives a room to whichever suits it best.

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport/room/roomcode"
)

const (
	nodePath = "/nodez"
	// askTime is the wait for another server's answer, and askEvery how often the others are asked.
	askTime, askEvery = time.Second, 2 * time.Second
	// freshFor spares the others a question from each room of a server that has died.
	freshFor       = 250 * time.Millisecond
	drainLookEvery = 100 * time.Millisecond
	maxNodeBytes   = 1 << 10
)

// node is what a server says of itself.
type node struct {
	Build    string `json:"build"`
	Draining bool   `json:"draining"`
}

// suits is higher for a better place for a room whose match runs under a build, which is "" between matches.
func (n node) suits(build string) (score int) {
	if build != "" && n.Build == build {
		score += 2
	}
	if !n.Draining {
		score++
	}
	return score
}

// deploy is a server's part in one.
type deploy struct {
	draining atomic.Bool
	// relieved is set while a draining server has another to send its rooms to.
	relieved atomic.Bool
	// others are the other servers that answered, by URL.
	others  atomic.Pointer[map[string]node]
	asking  sync.Mutex
	askedAt time.Time
	// late are those that did not answer the last question in time.
	late map[string]bool
}

// Drain makes the server start no new match, and returns once the last has ended, or with ctx's error. Then end Run's
// context. Meanwhile /readyz fails, and in a cluster each room moves to another server as soon as it is between matches.
func (s *Server) Drain(ctx context.Context) error {
	if !s.draining.Swap(true) {
		s.log.Info("draining: no new match starts, and the server stops after the last")
	}
	// A server that has only just started may not have brought back the matches that the last one saved.
	if s.shared() == nil {
		codes, _ := s.config.Store.Unheld(ctx) // The sweep logs what goes wrong.
		for _, code := range codes {
			if parsed, _ := roomcode.Parse(code); parsed == code {
				_, _ = s.find(ctx, code)
			}
		}
	}
	for {
		s.relieved.Store(s.betterNode(ctx, "") != "")
		s.mu.Lock()
		busy := slices.ContainsFunc(slices.Collect(maps.Values(s.rooms)), func(r *runner) bool { return !r.drained.Load() })
		s.mu.Unlock()
		if !busy {
			return nil
		}
		if !pause(ctx, drainLookEvery) {
			return ctx.Err()
		}
	}
}

// drain is the room's goroutine's part in [Server.Drain].
func (r *runner) drain(now time.Time) {
	if !r.server.draining.Load() {
		return
	}
	if !r.toldToDrain {
		r.toldToDrain = true
		r.room.Drain()
	}
	idle := r.room.Idle()
	if r.drained.Store(idle); idle && r.server.relieved.Load() && !r.room.Closing() {
		r.room.Suspend(now)
	}
}

func (s *Server) self() node {
	return node{Build: s.build, Draining: s.draining.Load() || s.isStopping()}
}

func (s *Server) serveNode(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(s.self())
}

// sendElsewhere returns a *store.HeldError that names a better server for a room, or nil if there is none.
func (s *Server) sendElsewhere(ctx context.Context, build string) error {
	if url := s.betterNode(ctx, build); url != "" {
		return &store.HeldError{Node: url}
	}
	return nil
}

// betterNode never names one that is only as good, so a room cannot go round in a circle.
func (s *Server) betterNode(ctx context.Context, build string) (url string) {
	best := s.self().suits(build)
	if s.shared() == nil || best == (node{Build: build}).suits(build) {
		return ""
	}
	others := s.askOthers(ctx)
	urls := slices.Collect(maps.Keys(others))
	rand.Shuffle(len(urls), func(i, j int) { urls[i], urls[j] = urls[j], urls[i] })
	for _, other := range urls {
		if score := others[other].suits(build); score > best {
			url, best = other, score
		}
	}
	return url
}

func (s *Server) knownOthers() map[string]node {
	if others := s.others.Load(); others != nil {
		return *others
	}
	return nil
}

func (s *Server) askOthers(ctx context.Context) map[string]node {
	s.asking.Lock()
	defer s.asking.Unlock()
	defer s.contain("", new(error))
	if time.Since(s.askedAt) < freshFor {
		return s.knownOthers()
	}
	defer func() { s.askedAt = time.Now() }()
	// One caller that gives up must not leave the rest with no answers.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*askTime)
	defer cancel()
	urls, err := s.config.Store.Nodes(ctx)
	if err != nil {
		return s.knownOthers()
	}
	answers, failures := make([]node, len(urls)), make([]error, len(urls))
	var asking sync.WaitGroup
	for i, url := range urls {
		if url != s.config.NodeURL {
			asking.Go(func() { answers[i], failures[i] = askNode(ctx, url) })
		}
	}
	asking.Wait()
	others, late := map[string]node{}, map[string]bool{}
	for i, url := range urls {
		// A crowd can delay one answer. To take that for a death would split the queue, and keep all its rooms here.
		last, known := s.knownOthers()[url]
		if late[url] = errors.Is(failures[i], context.DeadlineExceeded); late[url] && known && !s.late[url] {
			others[url] = last
		} else if failures[i] == nil && url != s.config.NodeURL {
			others[url] = answers[i]
		}
	}
	s.late = late
	s.others.Store(&others)
	return others
}

func askNode(ctx context.Context, url string) (answer node, _ error) {
	ctx, cancel := context.WithTimeout(ctx, askTime)
	defer cancel()
	err := peerRequest{method: http.MethodGet, url: url + nodePath, maxAnswerBytes: maxNodeBytes}.ask(ctx, &answer)
	return answer, err
}

// buildOfRoom returns the build whose page a room's link opens in, or "" for this server's. It looks the room up only
// while the cluster has several builds, and then under the limits of /connect, so that it tells a guesser nothing new.
func (s *Server) buildOfRoom(r *http.Request) string {
	others, address, code := s.knownOthers(), s.client(r), r.PathValue("code")
	mixed := slices.ContainsFunc(slices.Collect(maps.Values(others)), func(n node) bool { return n.Build != s.build })
	if !mixed || s.guard.lookups.spend(address) != nil {
		return ""
	}
	var err error
	if code == "" {
		err = s.sendElsewhere(r.Context(), "")
	} else {
		_, err = s.lookUp(r.Context(), address, code)
	}
	if held, ok := errors.AsType[*store.HeldError](err); ok {
		return others[held.Node].Build
	}
	return ""
}
