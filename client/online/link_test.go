package online

import "testing"

func TestLinks(t *testing.T) {
	const server = "https://pong.test:8443"
	for text, want := range map[string]link{
		server:                              {server: server},
		" " + server + "/?from=chat\r\n":    {server: server},
		server + "/index.html":              {server: server},
		"HTTPS://pong.test:8443/r/bcdf/#go": {server: server, code: "BCDF"},
		server + "/r/BCDF?watch":            {server: server, code: "BCDF", watch: true},
		server + "/w/abc234":                {server: server, replay: "abc234"},
		server + "/w/..%2Fconnect":          {server: server, replay: "..%2Fconnect"},
	} {
		if got, err := parseLink(text); got != want || err != nil {
			t.Errorf("%q: %+v, %v", text, got, err)
		}
	}
	for _, text := range []string{"localhost:8080", "BCDF", "ftp://pong.test", "http://", server + "/r", server + "/r/AEIO", server + "/w/", server + "/pad/BCDF"} {
		if got, err := parseLink(text); err == nil {
			t.Errorf("%q: %+v", text, got)
		}
	}
}

func FuzzLink(f *testing.F) {
	f.Add("http://localhost:8080/r/bcdf?watch")
	f.Add("https://[::1]/w/abc")
	f.Fuzz(func(t *testing.T, text string) {
		l, err := parseLink(text)
		if err != nil || l.code == "" {
			return
		}
		if again, err := parseLink(l.server + l.roomPath()); again != l {
			t.Errorf("%+v came back as %+v, %v", l, again, err)
		}
	})
}
