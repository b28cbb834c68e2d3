package server

// This file is what a browser is given of kept builds. Their pages ask these questions for ever, so no answer may change.

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"strings"
	"time"

	"github.com/retick/retick/replay/builds"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport"
)

const (
	// buildsPath, followed by a build and a name, gives that build's file whatever has been deployed since.
	buildsPath = "/builds/"
	// searchPatience is how long a question is held while a search goes on. Proxies allow as much.
	searchPatience = 20 * time.Second
)

// filesOf returns a build's files. An empty name stands for this server's own.
func (s *Server) filesOf(r *http.Request, id string) (*files, error) {
	own := id == "" || id == s.build
	if own && !s.pagesReplaced() {
		return &s.files, nil
	}
	if own {
		id = s.build
	} else if s.library != nil && !s.library.IsOpen(id) {
		if refusal := s.guard.unpacks.spend(s.client(r)); refusal != nil {
			return nil, refusal
		}
	}
	build, err := s.openBuild(r.Context(), id)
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
	if !s.serveOwnFile(w, r) {
		http.NotFound(w, r)
	}
}

// serveOwnFile also comes first under buildsPath, since the game may have a folder of that name.
func (s *Server) serveOwnFile(w http.ResponseWriter, r *http.Request) (found bool) {
	return s.serveFileOf(w, r, "", strings.TrimPrefix(r.URL.Path, "/")) == nil
}

func (s *Server) serveBuildFile(w http.ResponseWriter, r *http.Request) {
	if s.serveOwnFile(w, r) {
		return
	}
	if err := s.serveFileOf(w, r, r.PathValue("id"), r.PathValue("name")); errors.Is(err, fs.ErrNotExist) {
		http.NotFound(w, r)
	} else if err != nil {
		refuseBuild(w, err)
	}
}

func (s *Server) serveFileOf(w http.ResponseWriter, r *http.Request, build, name string) error {
	files, err := s.filesOf(r, build)
	if err != nil {
		return err
	}
	f, err := files.get(name)
	if err != nil {
		return err
	}
	if build != "" {
		f = f.in(builds.Place{Build: build, Folder: buildsPath + build + "/"}, files.pages, name)
	}
	if s.config.Watching {
		r.Header.Del("Accept-Encoding") // Compressing takes longer than the author's own network does.
	}
	f.serve(w, r, name)
	return nil
}

// serveBuild tells a page whether a replay of another build can be played here: "kept", or a sentence that says why not.
func (s *Server) serveBuild(w http.ResponseWriter, r *http.Request) {
	if s.serveOwnFile(w, r) {
		return
	}
	if store.CheckName(r.PathValue("id")) != nil {
		http.NotFound(w, r)
		return
	}
	answerPage(w, "kept", s.checkPageOf(r, r.PathValue("id")))
}

func (s *Server) checkPageOf(r *http.Request, build string) error {
	files, err := s.filesOf(r, build)
	if err == nil {
		_, err = files.get("index.html")
	}
	return err
}

// serveSearch tells a page that fails a replay which build reruns it. The replay is a stored one, or a file that is
// posted and not stored. The answer is "build ID", "none", "searching" if the page should ask again, or a sentence. With
// no replay it is "none", or "send" if a file would be worth posting.
func (s *Server) serveSearch(w http.ResponseWriter, r *http.Request) {
	if !s.fromOurPages(r) {
		s.refuseOrigin(w, r)
		return
	}
	address, key := s.client(r), replayID(r.URL.Query().Get("replay"))
	if !s.keepsOtherBuilds(r.Context()) {
		answerPage(w, "none", nil)
		return
	} else if key == "" && r.Method != http.MethodPost {
		answerPage(w, "send", nil)
		return
	}
	release, refusal := s.guard.uploading.take(address)
	if refusal != nil {
		answerPage(w, "", refusal)
		return
	}
	defer release()
	var data []byte
	var err error
	if r.Method == http.MethodPost {
		// It costs as much as an upload, so it is for those who may upload.
		if _, err := s.Identify(r, ToUpload); err != nil {
			refuseApplicant(w, err)
			return
		}
		data, err = s.readUpload(w, r)
		sum := sha256.Sum256(data)
		key = "/" + string(sum[:]) // No replay's id has a slash.
	} else {
		data, err = s.readReplay(r.Context(), key)
	}
	if err != nil {
		answerPage(w, "", err)
		return
	}
	search, refusal := s.beginSearch(key, data, func() *transport.Refusal { return s.guard.uploads.spend(address) })
	if release(); refusal != nil {
		answerPage(w, "", refusal)
		return
	}
	ctx, cancel := context.WithTimeout(r.Context(), searchPatience)
	defer cancel()
	switch build, err := search.wait(ctx); {
	case errors.Is(err, errBusy):
		answerPage(w, "searching", nil)
	case errors.Is(err, builds.ErrNoneReruns):
		answerPage(w, "none", nil)
	case err != nil:
		answerPage(w, "", err)
	default:
		answerPage(w, "build "+cmp.Or(build, s.build), s.checkPageOf(r, build))
	}
}

// answerPage gives the sentence for an error in place of the answer. Its status is no error, since a desktop would not
// read the sentence then.
func answerPage(w http.ResponseWriter, answer string, err error) {
	if err != nil {
		answer, _ = whyNoBuild(err)
	}
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = io.WriteString(w, answer+"\n")
}

func whyNoBuild(err error) (sentence string, status int) {
	const cannot = "This replay cannot be played here: "
	if rejected, ok := errors.AsType[*rejection](err); ok {
		return rejected.reason, rejected.status
	}
	if refusal, ok := errors.AsType[*transport.Refusal](err); ok {
		return refusal.Message, http.StatusTooManyRequests
	}
	switch {
	case errors.As(err, new(*builds.UnknownError)), errors.Is(err, builds.ErrNoRules):
		return cannot + err.Error() + ".", http.StatusNotFound
	case errors.As(err, new(*builds.DamagedError)):
		return cannot + "the server's copy of the build that made it is damaged.", http.StatusInternalServerError
	case errors.Is(err, store.ErrNotFound):
		return "There is no such replay on this server.", http.StatusNotFound
	case errors.Is(err, fs.ErrNotExist):
		return cannot + "the build that made it has no page on this server.", http.StatusNotFound
	}
	return errNoStore.Message, http.StatusServiceUnavailable
}

func refuseBuild(w http.ResponseWriter, err error) {
	sentence, status := whyNoBuild(err)
	w.Header().Set("Cache-Control", "no-store")
	http.Error(w, sentence, status)
}
