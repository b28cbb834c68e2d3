package builds

import (
	"bytes"
	"strings"
	"testing"
	"testing/fstest"
)

var placedPages = fstest.MapFS{"game.wasm": {}, "a b.png": {}, "look/font.woff": {}, "look/main.css": {}, "icons.svg": {}}

const authorsPage = `<head><link href="/look/main.css"><script data-program='/game.wasm'></script></head>
<a href="/">x</a><a href="/?solo">x</a><a href="/pad">x</a><use href="/icons.svg#flag"/><img src="/a%20b.png">
<a href="//other.example/game.wasm">x</a><a href="/terms">x</a><input value="/">`

func TestAPageNamesItsFilesWhereTheyAre(t *testing.T) {
	hosted, kept := Place{Build: "b1", Server: "https://play.example", Game: `a"game`}, Place{Build: "b1", Folder: "/builds/b1/"}
	for place, wants := range map[Place][]string{
		hosted: {
			`"./look/main.css"`, `'./game.wasm'`, `href="./index.html"`, `"./index.html?solo"`, `"./pad.html"`, `"./icons.svg#flag"`, `"./a%20b.png"`,
			`"retick-server" content="https://play.example"`, `"retick-files" content="./"`, `content="a&#34;game"`,
		},
		kept: {`"/builds/b1/look/main.css"`, `href="/"`, `"/?solo"`, `"/pad"`, `"retick-files" content="/builds/b1/"`},
	} {
		got := string(place.Rewrite(placedPages, "index.html", []byte(authorsPage)))
		for _, want := range append(wants, `"//other.example/game.wasm"`, `"/terms"`, `value="/"`, `"retick-build" content="b1"`) {
			if !strings.Contains(got, want) {
				t.Errorf("no %s in\n%s", want, got)
			}
		}
	}
	// A server may be given the folder that was written for another host.
	if back := (Place{Folder: "/"}).Rewrite(placedPages, "index.html", hosted.Rewrite(placedPages, "index.html", []byte(authorsPage))); string(back) != authorsPage {
		t.Errorf("back at the root, the page is\n%s", back)
	}
	const styles = `@import "/look/main.css"; a { src: url(/look/font.woff), url("./font.woff"), url('data:,/x') }`
	want := `@import "../look/main.css"; a { src: url(../look/font.woff), url("./font.woff"), url('data:,/x') }`
	if got := hosted.Rewrite(placedPages, "look/main.css", []byte(styles)); string(got) != want {
		t.Errorf("the styles are %s", got)
	}
}

func FuzzRewritingTwiceIsRewritingOnce(f *testing.F) {
	f.Add([]byte(authorsPage))
	f.Fuzz(func(t *testing.T, styles []byte) {
		place := Place{Server: "https://play.example"}
		once := place.Rewrite(placedPages, "main.css", styles)
		if twice := place.Rewrite(placedPages, "main.css", once); !bytes.Equal(once, twice) {
			t.Errorf("once: %q\ntwice: %q", once, twice)
		}
	})
}
