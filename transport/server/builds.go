package server

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/builds"
	"github.com/retick/retick/replay/builds/work"
	"github.com/retick/retick/replay/store"
)

const (
	// keepTime is for the store to take a build, and keepRetry the wait after it has not.
	keepTime, keepRetry = 2 * time.Minute, 30 * time.Second
	// keepGrace is how long a server that is stopping still waits for that.
	keepGrace = 5 * time.Second
	// draftDelay lets the author's page load before its build is compressed.
	draftDelay = 3 * time.Second
	// sandboxSlowdown is how many times a job's limit it gets under kept rules.
	sandboxSlowdown = 12
	// rememberedReplays is how many links are known to need a kept build, or not to.
	rememberedReplays = 4096
)

// keeper is a server's own build, and what it knows of those before it.
type keeper struct {
	// build is empty if the pages have no program.
	build string
	// namedBy holds the hash of each file that gave the build its name.
	namedBy map[string]uint64
	// library is nil if the store keeps no builds.
	library *builds.Library
	// keepTried is closed once the store has been given this build, or has failed to take it.
	keepTried chan struct{}

	rerunning, searching chan struct{}
	choosing             singleflight.Group
	damage               reminders

	keeperMu sync.Mutex
	// chosen gives, by a replay's id, the kept build that it needs, or "" for today's.
	chosen    map[string]string
	keptFiles map[*builds.Build]*files
}

func (s *Server) openKeeper() (err error) {
	s.namedBy, s.keepTried = map[string]uint64{}, make(chan struct{})
	s.rerunning, s.searching = make(chan struct{}, cap(s.verifying)+1), make(chan struct{}, 1)
	s.chosen, s.keptFiles = map[string]string{}, map[*builds.Build]*files{}
	if shelf, ok := s.config.Store.(store.Builds); ok {
		s.library = builds.NewLibrary(shelf)
	}
	if s.config.Pages == nil {
		return nil
	}
	for _, name := range builds.NamingFiles(s.config.Pages) {
		if f, err := s.files.get(name); err == nil {
			s.namedBy[name] = f.hash
		}
	}
	s.build, err = builds.IDOf(s.config.Pages)
	return err
}

// pagesReplaced reports whether the pages' folder now holds another build, as it may ahead of a restart.
func (s *Server) pagesReplaced() bool {
	for name, hash := range s.namedBy {
		if f, err := s.files.get(name); err != nil || f.hash != hash {
			return true
		}
	}
	return false
}

// keepBuild stores this build, and goes on trying for as long as the server runs.
func (s *Server) keepBuild(ctx context.Context) {
	tried := sync.OnceFunc(func() { close(s.keepTried) })
	defer tried()
	defer s.contain("", new(error))
	if s.build == "" || s.library == nil || s.config.Watching && !pause(ctx, draftDelay) {
		return
	}
	archive, err := s.packBuild()
	if err != nil {
		s.log.Error("this build cannot be kept, so its replays will not outlast a change of the rules", "error", err)
		return
	}
	if _, hasRules := s.namedBy[builds.RulesFile]; !hasRules {
		s.log.Warn("the pages have no " + builds.RulesFile + ", so once the rules change this build's replays will play but " +
			"cannot be verified: write the pages with the pages command")
	}
	for {
		limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), keepTime)
		stop := context.AfterFunc(ctx, func() { time.AfterFunc(keepGrace, cancel) })
		err := s.library.Keep(limited, s.build, archive, s.config.Watching)
		stop()
		cancel()
		if tried(); err == nil {
			s.log.Debug("this build is kept", "build", s.build, "bytes", len(archive))
			return
		}
		if s.storeFailed("cannot keep this build", err); !pause(ctx, keepRetry) {
			return
		}
	}
}

// pause reports whether ctx has lasted.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

// packBuild takes just the files that a browser would be given.
func (s *Server) packBuild() ([]byte, error) {
	loaded, size := map[string]*file{}, int64(0)
	err := fs.WalkDir(s.config.Pages, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return nil // What cannot be read is not served either.
		}
		if entry.IsDir() && (entry.Name()[0] == '.' || s.files.inDataFolder(name+"/x")) {
			return fs.SkipDir
		}
		if plain, packed := strings.CutSuffix(name, ".br"); packed && loaded[plain] != nil {
			return nil
		}
		if info, err := fs.Stat(s.config.Pages, name); err != nil || !info.Mode().IsRegular() {
			return nil
		} else if size += info.Size(); size > builds.MaxBytes {
			return fmt.Errorf("its pages have more than %d MiB", builds.MaxBytes>>20)
		}
		if f, err := s.files.get(name); err == nil {
			loaded[name] = f
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if s.pagesReplaced() {
		return nil, errors.New("its pages were replaced as the server started")
	}
	compressed := map[string][]byte{}
	for name, f := range loaded {
		compressed[name] = f.brotli()
	}
	return builds.Pack(compressed)
}

// openBuild tells the operator of one that is damaged.
func (s *Server) openBuild(ctx context.Context, id string) (*builds.Build, error) {
	if s.library == nil {
		return nil, &builds.UnknownError{ID: id}
	}
	ctx, cancel := context.WithTimeout(ctx, 3*storeTime)
	defer cancel()
	build, err := s.library.Open(ctx, id)
	s.noteDamage(err)
	return build, err
}

func (s *Server) noteDamage(err error) {
	if damaged, ok := errors.AsType[*builds.DamagedError](err); ok && s.damage.due(damaged.ID) {
		s.logLater(slog.LevelError, "a kept build is damaged: restore it from a backup, or withdraw it", "error", err)
	}
}

// runKept does a job under a kept build's rules. Unless the error is a *faultError, the job may be tried again.
func (s *Server) runKept(ctx context.Context, id string, j job) (out outcome, err error) {
	build, err := s.openBuild(ctx, id)
	if err == nil {
		out, err = build.Do(ctx, work.Job{Kind: j.Kind, Replay: j.Replay}, sandboxSlowdown*j.Limit)
		s.noteDamage(err)
	}
	switch {
	case errors.Is(err, builds.ErrCrashed):
		return out, &faultError{what: err.Error()}
	case unplayable(err):
		return outcome{Problem: err.Error()}, nil
	}
	return out, err
}

// unplayable tells a build that is not to be had from a store that is out of reach.
func unplayable(err error) bool {
	return errors.As(err, new(*builds.UnknownError)) || errors.As(err, new(*builds.DamagedError)) || errors.Is(err, builds.ErrNoRules)
}

// otherBuildOf returns the build that a file names, if it is a replay of this game and that is not this one.
func (s *Server) otherBuildOf(data []byte) (build string, other bool) {
	parsed, err := replay.Parse(data)
	if err != nil || parsed.Spec.Game != s.config.Rules.Name || parsed.Spec.Build == s.build {
		return "", false
	}
	return parsed.Spec.Build, true
}

// buildFor returns the kept build that a stored replay needs, or "" for today's. If ctx ends first the work goes on, and
// the build is the one that the replay names.
func (s *Server) buildFor(ctx context.Context, id string, data []byte) (string, error) {
	named, other := s.otherBuildOf(data)
	if !other || s.library == nil {
		return "", nil
	}
	if build, known := s.chosenFor(id); known {
		return build, nil
	}
	choice := s.choosing.DoChan(id, func() (any, error) {
		build, err := s.chooseBuild(id, named)
		if err == nil {
			s.keeperMu.Lock()
			defer s.keeperMu.Unlock()
			if len(s.chosen) >= rememberedReplays {
				clear(s.chosen)
			}
			s.chosen[id] = build
		}
		return build, err
	})
	select {
	case result := <-choice:
		return result.Val.(string), result.Err
	case <-ctx.Done():
		return named, errBusy
	}
}

func (s *Server) chosenFor(id string) (build string, known bool) {
	s.keeperMu.Lock()
	defer s.keeperMu.Unlock()
	build, known = s.chosen[id]
	return build, known
}

func (s *Server) chooseBuild(id, named string) (build string, err error) {
	defer s.contain("", &err)
	ctx, cancel := s.untilStopping()
	defer cancel()
	waiting, cancel := context.WithTimeout(ctx, previewTime)
	defer cancel()
	if named == "" {
		if kept, err := s.library.List(waiting); err != nil || len(kept) == 0 || len(kept) == 1 && kept[0].ID == s.build {
			return "", err
		}
	}
	var out outcome
	err = inTurn(waiting, s.rerunning, func() error {
		// It is read again so that those in the queue hold no memory.
		data, err := s.readReplay(ctx, id)
		if err == nil {
			out, err = s.runJob(ctx, job{Kind: work.Rerun, Replay: data, Limit: s.limits.VerifyTime})
		}
		return err
	})
	switch {
	case err != nil && !errors.As(err, new(*faultError)):
		return named, err
	case err == nil && out.Problem == "":
		return "", nil
	case named != "" || out.Slow:
		return named, nil
	}
	err = inTurn(waiting, s.searching, func() error {
		data, err := s.readReplay(ctx, id)
		if err != nil {
			return err
		}
		found, err := s.library.Search(ctx, data, sandboxSlowdown*s.limits.VerifyTime)
		if err == nil {
			build = found.ID
		}
		return err
	})
	if errors.Is(err, builds.ErrNoneReruns) {
		return "", nil // Today's page says where it fails.
	}
	return build, err
}

// buildShared reports whether the other servers of a cluster have had the chance to serve this one's pages.
func (s *Server) buildShared() bool {
	select {
	case <-s.keepTried:
		return true
	default:
		return s.shared() == nil || s.build == ""
	}
}
