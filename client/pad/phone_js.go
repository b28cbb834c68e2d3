package pad

import (
	"strconv"
	"strings"

	"github.com/retick/retick/client/browser/address"
	"github.com/retick/retick/client/browser/dom"
	"github.com/retick/retick/client/browser/storage"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room/message"
)

// tokenFragment carries a token to another address of the same server, which has storage of its own.
const tokenFragment = "#seat="

// NewPhone returns the phone that this page runs on. It stays awake, and tells the room when it is hidden.
func NewPhone(game string, dial transport.Dial) *Phone {
	p := &Phone{Store: storage.Lasting(), SetAddress: func(path string) { dom.SetAddress(address.InBar(path)) }, hidden: dom.Hidden()}
	p.Config.Game, p.Config.Dial = game, dial
	dom.Document().On("visibilitychange", func(dom.Event) { p.SetHidden(dom.Hidden()) })
	dom.StayAwake()
	return p
}

// FollowAddress joins the room that the page's address names, and reports whether it names one.
func (p *Phone) FollowAddress() bool {
	location := dom.Window().Get("URL").New(address.Current())
	path := strings.Trim(strings.TrimPrefix(location.Get("pathname").String(), "/pad"), "/")
	// Unlike decodeURIComponent, this does not throw at a stray percent sign.
	query := dom.Window().Get("URLSearchParams").New("code=" + path + "&" + strings.TrimPrefix(location.Get("search").String(), "?"))
	code := query.Call("get", "code").String()
	if code == "" {
		return false
	}
	screen, _ := strconv.ParseUint(query.Call("get", "screen").String(), 10, 32) // Without one, any screen will do.
	_, token, _ := strings.Cut(location.Get("hash").String(), tokenFragment)
	p.Join(code, message.MemberID(screen), token)
	return true
}

// MoveTo opens the same page, in the same seat, at another origin of the server, such as its HTTPS one.
func (p *Phone) MoveTo(origin string) {
	location := dom.Window().Get("location")
	location.Call("replace", origin+location.Get("pathname").String()+location.Get("search").String()+tokenFragment+p.Token())
}
