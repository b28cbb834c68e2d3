package location

import (
	"strings"
	"testing"
)

const folder = "https://host.example/html/123/"

func TestAHostedPageKeepsItsPlaceInItsQuery(t *testing.T) {
	game, pad := hostedPage{url: folder + "index.html"}, hostedPage{url: folder + "pad.html", isPad: true}
	for path, want := range map[string]string{
		"/": "index.html", "/?solo": "index.html?solo", "/r/BCDF": "index.html?room=BCDF", "/r/BCDF?watch": "index.html?room=BCDF&watch",
		"/w/abc?tick=60&racer=2": "index.html?replay=abc&tick=60&racer=2", "/pad": "pad.html", "/pad/BCDF?screen=3": "pad.html?room=BCDF&screen=3",
	} {
		for _, from := range []hostedPage{game, pad} {
			if got := from.link(path); got != folder+want {
				t.Errorf("from %s, %s is at %s", from.url, path, got)
			}
		}
		file, query := cutAny(want, "?")
		if got := (hostedPage{isPad: file == "pad.html"}).path(query); got != path {
			t.Errorf("%s leads to %s, not %s", want, got, path)
		}
	}
	if got := (hostedPage{url: folder}).link("/r/BCDF"); got != folder+"?room=BCDF" {
		t.Errorf("a page that was opened as its folder invites to %s", got)
	}
	if got := game.path("?v=17&room=BCDF&fbclid=x"); got != "/r/BCDF?v=17&fbclid=x" {
		t.Errorf("among a host's and a chat program's parameters, the room is %s", got)
	}
}

func FuzzAQueryLeadsToAPathThatLeadsBack(f *testing.F) {
	f.Add("?room=BCDF&watch", false)
	f.Add("?replay=a/b?c&room=", true)
	f.Fuzz(func(t *testing.T, query string, isPad bool) {
		page := hostedPage{url: folder, isPad: isPad}
		path := page.path(query)
		again, own := strings.CutPrefix(page.link(path), folder)
		if !own || page.path(again) != path {
			t.Errorf("%q leads to %q, and that to %q", query, path, again)
		}
	})
}
