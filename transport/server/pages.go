package server

import (
	"bytes"
	"cmp"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/retick/retick/replay/builds"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport/room/roomcode"
	"github.com/retick/retick/transport/server/internal/qr"
)

// serveHome gives an old build's page to a file that was dropped on today's.
func (s *Server) serveHome(w http.ResponseWriter, r *http.Request) {
	card := unfurl{title: s.config.Title}
	if build := r.URL.Query().Get("build"); store.CheckName(build) == nil {
		s.servePage(w, r, build, "index.html", card)
	} else {
		s.serveLivePage(w, r, "index.html", card)
	}
}

// serveRoomPage does not say whether there is such a room, so that it tells a guesser nothing.
func (s *Server) serveRoomPage(w http.ResponseWriter, r *http.Request) {
	card := unfurl{title: s.config.Title}
	if code, err := roomcode.Parse(r.PathValue("code")); roomcode.IsSave(code) {
		card.description = "Go on with a saved match."
	} else if err == nil {
		card = unfurl{title: "Join room " + code, description: "Play " + s.config.Title + " in your browser. There is nothing to install."}
	}
	s.serveLivePage(w, r, "index.html", card)
}

func (s *Server) servePad(w http.ResponseWriter, r *http.Request) {
	s.serveLivePage(w, r, "pad.html", unfurl{title: "Use your phone as a controller"})
}

func (s *Server) serveReplayPage(w http.ResponseWriter, r *http.Request) {
	id, card := replayID(r.PathValue("id")), make(chan unfurl, 1)
	go func() {
		defer close(card)
		defer s.contain("", new(error))
		card <- s.unfurlReplay(r.Context(), id)
	}()
	// A page that has found the replay's build asks for it by name.
	build := r.URL.Query().Get("build")
	if store.CheckName(build) != nil {
		build = s.buildForLink(r.Context(), id)
	}
	s.servePage(w, r, build, "index.html", <-card)
}

// serveLivePage gives the page of the build that the link's room runs, or would be made in.
func (s *Server) serveLivePage(w http.ResponseWriter, r *http.Request, name string, card unfurl) {
	build := s.buildOfRoom(r)
	if _, err := s.filesOf(r, build); err != nil {
		build = ""
	}
	s.servePage(w, r, build, name, card)
}

// servePage adds to a page's head what only the server knows. An empty build is the server's own.
func (s *Server) servePage(w http.ResponseWriter, r *http.Request, build, name string, card unfurl) {
	files, err := s.filesOf(r, build)
	if err != nil {
		refuseBuild(w, err)
		return
	}
	found, err := files.get(name)
	if err != nil {
		http.Error(w, "This server has no "+name+".", http.StatusNotFound)
		return
	}
	build = cmp.Or(build, s.build)
	folder := "/"
	if build != "" && (files != &s.files || s.shared() != nil) {
		folder = buildsPath + build + "/" // From any server of a cluster, and after any deploy.
	}
	template := found.in(builds.Place{Build: build, Folder: folder}, files.pages, name).plain
	end := builds.HeadEnd(template)
	var page bytes.Buffer
	page.Write(template[:end])
	meta := func(attribute, key, content string) {
		if content != "" {
			fmt.Fprintf(&page, "<meta %s=\"%s\" content=\"%s\">\n", attribute, key, html.EscapeString(content))
		}
	}
	base := s.linkOrigin(r)
	meta("name", "public-url", base)
	if s.config.LANURL != "" && s.config.TLS != nil {
		meta("name", "secure-url", strings.Replace(base, "http:", "https:", 1))
	}
	meta("property", "og:site_name", s.config.Title)
	meta("property", "og:type", "website")
	meta("property", "og:url", base+r.URL.RequestURI())
	meta("property", "og:title", card.title)
	meta("property", "og:description", card.description)
	if card.picture != "" {
		meta("property", "og:image", base+card.picture)
		meta("name", "twitter:card", "summary_large_image")
	}
	if s.config.Watching && build == s.build {
		meta("name", "retick-watch", s.run)
		page.WriteString("<script defer src=\"/watch.js\"></script>\n")
	}
	page.Write(template[end:])
	newFile(page.Bytes(), func() []byte { return nil }).serve(w, r, name)
}

func (s *Server) serveQR(w http.ResponseWriter, r *http.Request) {
	kind, name := r.PathValue("kind"), r.PathValue("name")
	if kind != "r" && kind != "pad" && kind != "w" || store.CheckName(name) != nil {
		http.NotFound(w, r)
		return
	}
	writeQR(w, r, s.linkOrigin(r)+(&url.URL{Path: "/" + kind + "/" + name, RawQuery: r.URL.RawQuery}).RequestURI())
}

// serveHostedQR draws only links to the sites whose pages may connect, so that it lends the server's name to no other.
func (s *Server) serveHostedQR(w http.ResponseWriter, r *http.Request) {
	link := r.URL.Query().Get("link")
	if !slices.ContainsFunc(s.config.Origins, func(origin string) bool { return strings.HasPrefix(link, origin+"/") }) {
		http.Error(w, "The link does not lead to a site whose pages may connect to this server.", http.StatusForbidden)
		return
	}
	writeQR(w, r, link)
}

func writeQR(w http.ResponseWriter, r *http.Request, link string) {
	code, err := qr.New(link)
	if err != nil {
		http.Error(w, "The link is too long for a QR code.", http.StatusBadRequest)
		return
	}
	newFile(code.SVG(), func() []byte { return nil }).serve(w, r, "qr.svg")
}

// TerminalQR draws a link as a QR code for a terminal, light or dark.
func TerminalQR(link string) (string, error) {
	code, err := qr.New(link)
	return code.Terminal(), err
}
