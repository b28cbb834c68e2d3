package server

import (
	"bytes"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport/room/roomcode"
	"github.com/retick/retick/transport/server/internal/qr"
)

var headEnd = regexp.MustCompile(`(?i)</head\s*>`)

func (s *Server) serveHome(w http.ResponseWriter, r *http.Request) {
	s.servePage(w, r, "index.html", unfurl{title: s.config.Title})
}

// serveRoomPage never looks the room up, so that it tells a guesser nothing.
func (s *Server) serveRoomPage(w http.ResponseWriter, r *http.Request) {
	card := unfurl{title: s.config.Title}
	if code, err := roomcode.Parse(r.PathValue("code")); err == nil {
		card = unfurl{title: "Join room " + code, description: "Play " + s.config.Title + " in your browser. There is nothing to install."}
	}
	s.servePage(w, r, "index.html", card)
}

func (s *Server) servePad(w http.ResponseWriter, r *http.Request) {
	s.servePage(w, r, "pad.html", unfurl{title: "Use your phone as a controller"})
}

func (s *Server) serveReplayPage(w http.ResponseWriter, r *http.Request) {
	s.servePage(w, r, "index.html", s.unfurlReplay(r.Context(), replayID(r.PathValue("id"))))
}

// servePage adds to a page's head what only the server knows.
func (s *Server) servePage(w http.ResponseWriter, r *http.Request, name string, card unfurl) {
	template, err := s.files.get(name)
	if err != nil {
		http.Error(w, "This server has no "+name+".", http.StatusNotFound)
		return
	}
	end := len(template.plain)
	if found := headEnd.FindIndex(template.plain); found != nil {
		end = found[0]
	}
	var page bytes.Buffer
	page.Write(template.plain[:end])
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
	page.Write(template.plain[end:])
	newFile(page.Bytes(), func() []byte { return nil }).serve(w, r, name)
}

func (s *Server) serveQR(w http.ResponseWriter, r *http.Request) {
	kind, name := r.PathValue("kind"), r.PathValue("name")
	if kind != "r" && kind != "pad" && kind != "w" || store.CheckName(name) != nil {
		http.NotFound(w, r)
		return
	}
	link := s.linkOrigin(r) + (&url.URL{Path: "/" + kind + "/" + name, RawQuery: r.URL.RawQuery}).RequestURI()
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
