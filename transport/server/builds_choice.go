package server

// This file finds the build under which a replay plays. Mostly that is today's, or else the one that it names. The
// rest need a search: those that name none, and those whose build does not rerun them.

import (
	"context"
	"errors"
	"time"

	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/builds"
	"github.com/retick/retick/replay/builds/work"
	"github.com/retick/retick/transport"
)

const (
	// rerunPatience is how long an old link waits to learn whether today's page would do, when its own is at hand.
	rerunPatience = 500 * time.Millisecond
	// rememberedReplays is how many are known to rerun today or not, and how many searches are remembered.
	rememberedReplays = 4096
	// queuedSearches may each hold a file in memory.
	queuedSearches = 8
)

// search is one that is done or under way. Its other fields are set once done is closed.
type search struct {
	done chan struct{}
	// build is empty if today's rules rerun the replay.
	build string
	err   error
}

func (f *search) wait(ctx context.Context) (build string, err error) {
	select {
	case <-f.done:
		return f.build, f.err
	case <-ctx.Done():
		return "", errBusy
	}
}

// otherBuildOf returns the build that a file names, if it is a replay of this game that may be of another than this one.
func (s *Server) otherBuildOf(data []byte) (build string, other bool) {
	parsed, err := replay.Parse(data)
	if err != nil || parsed.Spec.Game != s.config.Rules.Name || parsed.Spec.Build == s.build && s.build != "" {
		return "", false
	}
	return parsed.Spec.Build, true
}

func (s *Server) keepsOtherBuilds(ctx context.Context) bool {
	if s.library == nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, storeTime)
	defer cancel()
	kept, _ := s.library.List(ctx) // Those that cannot be listed cannot be run.
	return len(kept) > 1 || len(kept) == 1 && kept[0].ID != s.build
}

// buildForLink returns the build whose page a replay's link opens in, or "" for today's. It never waits for a search:
// today's page checks the replay itself, and asks for one if it must.
func (s *Server) buildForLink(ctx context.Context, id string) string {
	if build, found := s.foundFor(id); found || s.library == nil {
		return build
	}
	data, err := s.readReplay(ctx, id)
	named, _ := s.otherBuildOf(data)
	if err != nil || named == "" {
		return ""
	}
	patient, cancel := context.WithTimeout(ctx, rerunPatience)
	defer cancel()
	reruns, err := s.rerunsToday(patient, id)
	checking, cancel := context.WithTimeout(ctx, lookupTime)
	defer cancel()
	if reruns || err != nil && s.library.Check(checking, named) != nil {
		return ""
	}
	return named
}

// buildFor returns the kept build whose rules a stored replay needs, or "" for today's.
func (s *Server) buildFor(ctx context.Context, id string, data []byte) (string, error) {
	if build, found := s.foundFor(id); found || s.library == nil {
		return build, nil
	}
	named, other := s.otherBuildOf(data)
	if !other || named == "" && !s.keepsOtherBuilds(ctx) {
		return "", nil
	}
	if reruns, err := s.rerunsToday(ctx, id); reruns || err != nil {
		return "", err
	} else if named != "" {
		return named, nil
	}
	search, refusal := s.beginSearch(id, data, func() *transport.Refusal { return nil })
	if refusal != nil {
		return "", errBusy
	}
	build, err := search.wait(ctx)
	if errors.Is(err, builds.ErrNoneReruns) {
		return "", nil
	}
	return build, err
}

// rerunsToday goes on with its work if ctx ends first.
func (s *Server) rerunsToday(ctx context.Context, id string) (bool, error) {
	s.keeperMu.Lock()
	reruns, known := s.reruns[id]
	s.keeperMu.Unlock()
	if known {
		return reruns, nil
	}
	answer := s.rerunOnce.DoChan(id, func() (_ any, err error) {
		defer s.contain("", &err)
		ctx, cancel := s.untilStopping()
		defer cancel()
		// It is read in its turn, so that those in the queue hold no memory.
		reruns, err := s.rerun(ctx, func() ([]byte, error) { return s.readReplay(ctx, id) })
		if err == nil {
			s.keeperMu.Lock()
			defer s.keeperMu.Unlock()
			if len(s.reruns) >= rememberedReplays {
				clear(s.reruns)
			}
			s.reruns[id] = reruns
		}
		return reruns, err
	})
	select {
	case result := <-answer:
		return result.Val == true, result.Err
	case <-ctx.Done():
		return false, errBusy
	}
}

// rerun tries today's rules. If they run out of time, only a replay that names no build gets the benefit of the doubt.
func (s *Server) rerun(ctx context.Context, read func() ([]byte, error)) (reruns bool, err error) {
	waiting, cancel := context.WithTimeout(ctx, previewTime)
	defer cancel()
	err = inTurn(waiting, s.rerunning, func() error {
		data, err := read()
		if err != nil {
			return err
		}
		out, err := s.runJob(ctx, job{Kind: work.Rerun, Replay: data, Limit: s.limits.VerifyTime})
		named, _ := s.otherBuildOf(data)
		reruns = err == nil && (out.Problem == "" || out.Slow && named == "")
		return err
	})
	if errors.As(err, new(*faultError)) {
		return false, nil
	}
	return reruns, err
}

// foundFor returns what a search has found for a replay, if one has.
func (s *Server) foundFor(key string) (build string, found bool) {
	s.keeperMu.Lock()
	defer s.keeperMu.Unlock()
	if f := s.searches[key]; f != nil {
		select {
		case <-f.done:
			return f.build, f.err == nil
		default:
		}
	}
	return "", false
}

// beginSearch calls pay only if there has been no search of that key.
func (s *Server) beginSearch(key string, data []byte, pay func() *transport.Refusal) (*search, *transport.Refusal) {
	s.keeperMu.Lock()
	defer s.keeperMu.Unlock()
	if f := s.searches[key]; f != nil {
		return f, nil
	}
	if s.searchesQueued >= queuedSearches {
		s.metrics.refusals.WithLabelValues("searches at once").Inc()
		return nil, limited("The server is looking for the builds of %d other replays. Try again in a moment.", queuedSearches)
	}
	if refusal := pay(); refusal != nil {
		return nil, refusal
	}
	if len(s.searches) >= rememberedReplays {
		clear(s.searches)
	}
	f := &search{done: make(chan struct{})}
	s.searches[key] = f
	s.searchesQueued++
	go func() {
		defer close(f.done)
		f.build, f.err = s.runSearch(data)
		s.keeperMu.Lock()
		defer s.keeperMu.Unlock()
		if s.searchesQueued--; f.err != nil && !errors.Is(f.err, builds.ErrNoneReruns) {
			delete(s.searches, key)
		}
	}()
	return f, nil
}

func (s *Server) runSearch(data []byte) (build string, err error) {
	defer s.contain("", &err)
	ctx, cancel := s.untilStopping()
	defer cancel()
	parsed, err := replay.Parse(data)
	if err != nil || parsed.Spec.Game != s.config.Rules.Name {
		return "", builds.ErrNoneReruns
	}
	if reruns, err := s.rerun(ctx, func() ([]byte, error) { return data, nil }); reruns || err != nil {
		return "", err
	}
	err = inTurn(ctx, s.searching, func() (err error) {
		build, _, err = s.findKept(ctx, parsed.Spec.Build, job{Kind: work.Rerun, Replay: data, Limit: s.limits.VerifyTime})
		return err
	})
	return build, err
}
