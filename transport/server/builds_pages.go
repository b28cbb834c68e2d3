package server

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"strings"
	"time"

	"github.com/retick/retick/replay/builds"
	"github.com/retick/retick/replay/store"
)

const (
	// buildsPath, followed by a build and a name, gives that build's file whatever has been deployed since.
	buildsPath = "/builds/"
	// rerunPatience is how long an old link waits to learn whether today's page would do, when its own is at hand.
	rerunPatience = 500 * time.Millisecond
	// searchPatience is how long one that names no build waits for its build to be found.
	searchPatience = 30 * time.Second
)

// filesOf returns a build's files. An empty name stands for this server's own.
func (s *Server) filesOf(ctx context.Context, id string) (*files, error) {
	own := id == "" || id == s.build
	if own && !s.pagesReplaced() {
		return &s.files, nil
	}
	if own {
		id = s.build
	}
	build, err := s.openBuild(ctx, id)
	if err != nil && own {
		return &s.files, nil
	} else if err != nil {
		return nil, err
	}
	s.keeperMu.Lock()
	defer s.keeperMu.Unlock()
	if s.keptFiles[build] == nil {
		for other := range s.keptFiles {
			if len(s.keptFiles) >= builds.OpenAtOnce {
				delete(s.keptFiles, other)
			}
		}
		s.keptFiles[build] = &files{pages: build.Pages}
	}
	return s.keptFiles[build], nil
}

func (s *Server) serveFile(w http.ResponseWriter, r *http.Request) {
	if !s.serveFileOf(w, r, "", strings.TrimPrefix(r.URL.Path, "/")) {
		http.NotFound(w, r)
	}
}

func (s *Server) serveBuildFile(w http.ResponseWriter, r *http.Request) {
	// The game may have a folder of the same name.
	if !s.serveFileOf(w, r, r.PathValue("id"), r.PathValue("name")) {
		s.serveFile(w, r)
	}
}

func (s *Server) serveFileOf(w http.ResponseWriter, r *http.Request, build, name string) (found bool) {
	files, err := s.filesOf(r.Context(), build)
	if err != nil {
		return false
	}
	f, err := files.get(name)
	if err != nil {
		return false
	}
	if build != "" {
		f = f.in(builds.Place{Build: build, Folder: buildsPath + build + "/"}, files.pages, name)
	}
	if s.config.Watching {
		r.Header.Del("Accept-Encoding") // Compressing takes longer than the author's own network does.
	}
	f.serve(w, r, name)
	return true
}

// serveBuild tells a page whether a replay of another build can be played here: "kept", or a sentence that says why not.
func (s *Server) serveBuild(w http.ResponseWriter, r *http.Request) {
	// The game may have a folder of the same name.
	if s.serveFileOf(w, r, "", strings.TrimPrefix(r.URL.Path, "/")) {
		return
	}
	if store.CheckName(r.PathValue("id")) != nil {
		http.NotFound(w, r)
		return
	}
	answer := "kept"
	files, err := s.filesOf(r.Context(), r.PathValue("id"))
	if err == nil {
		_, err = files.get("index.html")
	}
	if err != nil {
		answer, _ = whyNoBuild(err)
	}
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = io.WriteString(w, answer+"\n")
}

func whyNoBuild(err error) (sentence string, status int) {
	const cannot = "This replay cannot be played here: "
	switch {
	case errors.As(err, new(*builds.UnknownError)):
		return cannot + err.Error() + ".", http.StatusNotFound
	case errors.As(err, new(*builds.DamagedError)):
		return cannot + "the server's copy of the build that made it is damaged.", http.StatusInternalServerError
	case errors.Is(err, fs.ErrNotExist):
		return cannot + "the build that made it has no page on this server.", http.StatusNotFound
	case errors.Is(err, errBusy):
		return "The server is looking for the version of the game that made this replay. Try again in a moment.", http.StatusServiceUnavailable
	}
	return errNoStore.Message, http.StatusServiceUnavailable
}

func refuseBuild(w http.ResponseWriter, err error) {
	sentence, status := whyNoBuild(err)
	w.Header().Set("Cache-Control", "no-store")
	http.Error(w, sentence, status)
}

// buildForLink returns the build whose page a replay's link opens in. For one that is missing, today's page says so.
func (s *Server) buildForLink(ctx context.Context, id string) (string, error) {
	if s.library == nil {
		return "", nil
	}
	data, err := s.readReplay(ctx, id)
	if err != nil {
		return "", nil
	}
	patience := searchPatience
	if named, _ := s.otherBuildOf(data); named != "" {
		checking, cancel := context.WithTimeout(ctx, lookupTime)
		defer cancel()
		if s.library.Check(checking, named) == nil {
			patience = rerunPatience
		}
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	build, err := s.buildFor(ctx, id, data)
	if patience == rerunPatience {
		return build, nil
	}
	return build, err
}
