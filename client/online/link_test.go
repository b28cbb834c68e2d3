package online

import (
	"testing"

	"github.com/retick/retick/transport/room/message"
)

func TestLinks(t *testing.T) {
	const server = "https://pong.test:8443"
	for text, want := range map[string]Link{
		server:                              {Server: server},
		" " + server + "/?from=chat\r\n":    {Server: server},
		server + "/index.html":              {Server: server},
		"HTTPS://pong.test:8443/r/bcdf/#go": {Server: server, Code: "BCDF"},
		server + "/r/BCDF?watch":            {Server: server, Code: "BCDF", Role: message.RoleSpectator},
		server + "/w/abc234":                {Server: server, Replay: "abc234"},
		server + "/w/abc?tick=60":           {Server: server, Replay: "abc", Tick: 60},
		server + "/r/BCDF?screen":           {Server: server, Code: "BCDF", Role: message.RoleScreen},
		"solo":                              {Server: defaultServer, Solo: true},
		server + "/w/..%2Fconnect":          {Server: server, Replay: "../connect"},
	} {
		if got, err := ParseLink(text); got != want || err != nil {
			t.Errorf("%q: %+v, %v", text, got, err)
		}
	}
	for _, text := range []string{"localhost:8080", "BCDF", "ftp://pong.test", "http://", server + "/r", server + "/r/AEIO", server + "/w/", server + "/w/a?tick=-1", server + "/pad/BCDF"} {
		if got, err := ParseLink(text); err == nil {
			t.Errorf("%q: %+v", text, got)
		}
	}
}

func FuzzLink(f *testing.F) {
	f.Add("http://localhost:8080/r/bcdf?watch")
	f.Add("https://[::1]/w/abc")
	f.Fuzz(func(t *testing.T, text string) {
		l, err := ParseLink(text)
		if err != nil {
			return
		}
		if again, err := ParseLink(l.Server + l.Path()); again != l {
			t.Errorf("%+v came back as %+v, %v", l, again, err)
		}
	})
}
