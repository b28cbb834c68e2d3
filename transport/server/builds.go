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

	"github.com/retick/retick/replay/builds"
	"github.com/retick/retick/replay/store"
)

const (
	// keepTime is for the store to take a build, and keepRetry the wait after it has not.
	keepTime, keepRetry = 2 * time.Minute, 30 * time.Second
	// keepGrace is how long a server that is stopping still waits for that.
	keepGrace = 5 * time.Second
	// unpacksPerMinute is how often one address may ask for a build that is not in memory.
	unpacksPerMinute = 20
	// draftDelay lets the author's page load before its build is compressed.
	draftDelay = 3 * time.Second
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
	// toAudit holds one replay of a match that has ended here.
	toAudit chan []byte

	rerunning, searching, verifyingKept chan struct{}
	rerunOnce                           singleflight.Group
	damage                              reminders
	machineCode                         machineCode

	keeperMu sync.Mutex
	// reruns says, by a replay's id, whether today's rules rerun it.
	reruns         map[string]bool
	searches       map[string]*search
	searchesQueued int
	keptFiles      map[*builds.Build]*files
}

func (s *Server) openKeeper() (err error) {
	s.namedBy, s.keepTried, s.toAudit = map[string]uint64{}, make(chan struct{}), make(chan []byte, 1)
	s.rerunning, s.searching = make(chan struct{}, cap(s.verifying)+1), make(chan struct{}, 1)
	s.verifyingKept = make(chan struct{}, cap(s.verifying))
	s.reruns, s.searches, s.keptFiles = map[string]bool{}, map[string]*search{}, map[*builds.Build]*files{}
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
	if s.build, err = builds.IDOf(s.config.Pages); s.build != "" && s.library != nil {
		s.files.kept.Store(new(sync.OnceValue(s.keptArchive)))
	}
	return err
}

// keptArchive spares a restart the seconds that compressing its programs takes.
func (s *Server) keptArchive() fs.FS {
	ctx, cancel := context.WithTimeout(s.lifetime, lookupTime)
	defer cancel()
	archive, _ := s.library.Archive(ctx, s.build) // Without it they are compressed again.
	return archive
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

// keepBuild lasts for as long as the server runs.
func (s *Server) keepBuild(ctx context.Context) {
	s.storeBuild(ctx)
	s.auditBuild(ctx)
	<-ctx.Done()
	s.machineCode.remove()
}

// storeBuild goes on trying until ctx ends.
func (s *Server) storeBuild(ctx context.Context) {
	tried := sync.OnceFunc(func() { close(s.keepTried) })
	defer tried()
	defer s.contain("", new(error))
	if s.build == "" || s.library == nil || s.config.Watching && !pause(ctx, draftDelay) {
		return
	}
	archive, err := s.packBuild()
	s.files.kept.Store(nil)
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
		used, err := s.config.Store.Used(limited)
		if err == nil {
			err = s.library.Keep(limited, s.build, archive, s.config.Watching, s.limits.StoreBytes-used)
		}
		stop()
		cancel()
		if tried(); err == nil {
			s.log.Debug("this build is kept", "build", s.build, "bytes", len(archive))
			return
		}
		if !errors.Is(err, builds.ErrNoRoom) {
			s.storeFailed("cannot keep this build", err)
		} else if s.fullStore.due("build") {
			s.log.Error("the store has no room for this build, so its replays will not outlast a change of the rules: "+
				"withdraw old builds, delete replays, or raise --max-store-mib", "bytes", len(archive), "limit_mib", s.limits.StoreBytes>>20)
		}
		if !pause(ctx, keepRetry) {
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

// buildShared reports whether the other servers of a cluster have had the chance to serve this one's pages.
func (s *Server) buildShared() bool {
	select {
	case <-s.keepTried:
		return true
	default:
		return s.shared() == nil || s.build == ""
	}
}
