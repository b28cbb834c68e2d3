package server_test

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/retick/retick/replay/store/cluster/testdata/natssim"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/menu"
	"github.com/retick/retick/transport/room/message"
	"github.com/retick/retick/transport/server"
)

const apiKey = "a-key-of-thirty-two-characters-or-more"

func withAPI(config *server.Config) { config.APIKey = apiKey }

func (r *rig) call(method, path, body string) answer {
	r.t.Helper()
	return r.ask(method, path, []byte(body), "Authorization", "Bearer "+apiKey)
}

type booked struct {
	Code, Save string
	Tokens     []string
}

func (a answer) created(t *testing.T) (b booked) {
	t.Helper()
	must(t, json.Unmarshal([]byte(a.want(t, http.StatusCreated).body), &b))
	return b
}

// schema is as much of one as the description uses.
type schema struct {
	Ref        string `json:"$ref"`
	Type       any
	Required   []string
	Enum       []any
	Properties map[string]schema
	Items      *schema
}

type description struct {
	Paths      map[string]map[string]json.RawMessage
	Components struct{ Schemas map[string]schema }
}

func (r *rig) description() (d description) {
	must(r.t, json.Unmarshal([]byte(r.get("/api/openapi.json").want(r.t, http.StatusOK).body), &d))
	return d
}

// describes holds some JSON to one of the description's schemas.
func (d description) describes(t *testing.T, name, text string) {
	t.Helper()
	var value any
	must(t, json.Unmarshal([]byte(text), &value))
	d.check(t, name, schema{Ref: name}, value)
}

func (d description) check(t *testing.T, path string, s schema, value any) {
	t.Helper()
	if s.Ref != "" {
		s = d.Components.Schemas[filepath.Base(s.Ref)]
	}
	kind := map[string]string{
		"string": "string", "bool": "boolean", "float64": "integer", "[]interface {}": "array", "map[string]interface {}": "object", "<nil>": "null",
	}[fmt.Sprintf("%T", value)]
	if !strings.Contains(fmt.Sprint(s.Type), kind) || s.Enum != nil && !slices.Contains(s.Enum, value) {
		t.Errorf("%s is %v, and is described as %v %v", path, value, s.Type, s.Enum)
	}
	if list, ok := value.([]any); ok && s.Items != nil {
		for _, element := range list {
			d.check(t, path+"[]", *s.Items, element)
		}
	}
	if fields, ok := value.(map[string]any); ok && s.Properties != nil {
		for _, name := range slices.Concat(s.Required, slices.Collect(maps.Keys(fields))) {
			d.check(t, path+"."+name, s.Properties[name], fields[name])
		}
	}
}

func TestTheAPIIsOffWithoutAKeyAndShutWithoutTheRightOne(t *testing.T) {
	t.Run("off", func(t *testing.T) {
		inVirtualTime(t, nil, func(t *testing.T, v *virtualRig) {
			v.get("/api/rooms", "Authorization", "Bearer ").want(t, http.StatusNotFound)
			v.call(http.MethodPost, "/api/rooms", `{"led":true}`).want(t, http.StatusMethodNotAllowed)
		})
	})
	t.Run("on", func(t *testing.T) {
		inVirtualTime(t, withAPI, func(t *testing.T, v *virtualRig) {
			var described []string
			for path, methods := range v.description().Paths {
				delete(methods, "parameters")
				for method := range methods {
					method = strings.ToUpper(method)
					described = append(described, method+" "+path)
					v.ask(method, path, nil).want(t, http.StatusUnauthorized, "API key")
					v.ask(method, path, nil, "Authorization", "Bearer "+apiKey+"x").want(t, http.StatusUnauthorized)
				}
			}
			if slices.Sort(described); !slices.Equal(described, v.Operations()) {
				t.Errorf("the description has %v, and the server %v", described, v.Operations())
			}
		})
	})
}

func TestABackendBooksListsAndClosesRooms(t *testing.T) {
	var b backend
	inVirtualTime(t, func(c *server.Config) { withAPI(c); withTickets()(c); b.asWebhook(c) }, func(t *testing.T, v *virtualRig) {
		const booking = `{"setup":{"ticks":9000},"players":[{"identity":"ada","name":"<Ada>"},{}],"seats":3,"wait_seconds":60,"reference":"final"}`
		d, made := v.description(), v.call(http.MethodPost, "/api/rooms", booking)
		d.describes(t, "Booking", booking)
		d.describes(t, "Booked", made.body)
		final := made.created(t)
		other := v.call(http.MethodPost, "/api/rooms", `{"led":true}`).created(t)

		guest, ada := v.enter(play.Config{Code: final.Code, Credential: holding(final.Tokens[1])}), v.enterAs("ada", final.Code)
		v.untilTick(ada, 30)
		d.describes(t, "Rooms", v.call(http.MethodGet, "/api/rooms", "").want(t, http.StatusOK, final.Code, other.Code).body)
		if listed := v.call(http.MethodGet, "/api/rooms?reference=final", "").want(t, http.StatusOK, final.Code); strings.Contains(listed.body, other.Code) {
			t.Errorf("got %s", listed.body)
		}
		v.call(http.MethodGet, "/api/rooms/"+final.Code, "").
			want(t, http.StatusOK, `"phase":"playing"`, `"setup":{"ticks":9000}`, `{"identity":"ada","name":"\u003cAda\u003e","seat":0,"connected":true}`)

		v.call(http.MethodDelete, "/api/rooms/"+final.Code+"?reason=The+cup+is+off.", "").want(t, http.StatusNoContent)
		v.until("the end", func() bool { return guest.Status() == roomlink.Closed })
		wantRefusal(t, guest.Err(), transport.NoRoom, "The cup is off.")
		d.describes(t, "Error", v.call(http.MethodGet, "/api/rooms/"+final.Code, "").want(t, http.StatusNotFound).body)
		v.until("the result", b.has(1))
		d.describes(t, "Event", b.bodies[0])
		answer{status: http.StatusOK, body: b.bodies[0]}.want(t, http.StatusOK, `"ending":"closed"`, `"reference":"final"`, `"identity":"ada"`, `"presence":"nobody"`)
	})
}

func TestBadBookingsGetTheirStatusAndASentence(t *testing.T) {
	inVirtualTime(t, func(c *server.Config) { withAPI(c); c.Limits.Rooms = 1 }, func(t *testing.T, v *virtualRig) {
		for _, c := range []struct {
			body   string
			status int
			text   string
		}{
			{`{"player":[]}`, http.StatusBadRequest, "unknown field"},
			{`{"led":true}{}`, http.StatusBadRequest, "more follows"},
			{`{"reference":"` + strings.Repeat("x", 5<<20), http.StatusRequestEntityTooLarge, "4 MiB"},
			{`{}`, http.StatusUnprocessableEntity, "needs a reserved seat"},
			{`{"led":true,"setup":{"laps":3}}`, http.StatusUnprocessableEntity, "laps"},
			{`{"led":true,"setup":{"ticks":1e12}}`, http.StatusUnprocessableEntity, "etup"},
			{`{"led":true,"setup":7}`, http.StatusUnprocessableEntity, "must be an object"},
			{`{"players":[{"picks":{"hat":1}}]}`, http.StatusUnprocessableEntity, "no picks for a player"},
			{`{"led":true}`, http.StatusCreated, "code"},
			{`{"led":true}`, http.StatusTooManyRequests, "limit of 1 rooms"},
		} {
			v.call(http.MethodPost, "/api/rooms", c.body).want(t, c.status, c.text)
		}
	})
}

func TestAGameWithAMenuIsBookedAndReportedByNames(t *testing.T) {
	var b backend
	lobby := room.NewMenuLobby(tally.Game, menu.Menu{
		Room: menu.Picks{{Name: "Map", Options: []string{"Pit", "Hill"}, Default: 1}, {Name: "Length", Options: []string{"Long", "Short"}}}, Ready: true,
		Player: menu.Picks{{Name: "Team", Options: []string{"Red", "Blue"}}},
	}, func(picked menu.Choices, players []menu.Choices) (tally.Setup, int, error) {
		return tally.Setup{Ticks: 10}, len(players), nil
	}, func(*tally.State) menu.Outcome {
		return menu.Outcome{Headline: "Blue wins", Rows: []menu.Row{{Seat: 0}}}
	})
	inVirtualTime(t, func(c *server.Config) { withAPI(c); b.asWebhook(c); c.Rules, c.Lobby = tally.Game.Rules, lobby }, func(t *testing.T, v *virtualRig) {
		v.call(http.MethodPost, "/api/rooms", `{"led":true,"setup":{"Map":"Moon"}}`).want(t, http.StatusUnprocessableEntity, "Pit", "Moon")
		made := v.call(http.MethodPost, "/api/rooms", `{"setup":{"length":"short"},"players":[{"name":"Ada","picks":{"Team":"Blue"}}]}`).created(t)
		ada := play.Join(play.Config{Rules: tally.Game.Rules, Dial: v.dial(), Code: made.Code, Token: made.Tokens[0]})
		v.clients = append(v.clients, ada)
		v.until("the result", b.has(1))
		answer{status: int(ada.View().Players[0].Picks[0]), body: b.bodies[0]}.
			want(t, 1, `"setup":{"Length":"Short","Map":"Hill"}`, `"headline":"Blue wins"`, `{"seat":0,"name":"Ada"`)
	})
}

func TestAGameAddsRoutesOfItsOwn(t *testing.T) {
	routes := func(s *server.Server, mux *http.ServeMux) {
		whoAmI := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			who, err := s.Identify(r, "shop")
			_, _ = fmt.Fprint(w, who.ID, " ", err)
		})
		mux.Handle("/me", whoAmI)
		mux.Handle("POST /replays", whoAmI)
		mux.Handle("POST /api/prizes", s.RequireKey(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "given") })))
	}
	inVirtualTime(t, func(c *server.Config) { withAPI(c); withTickets()(c); c.Routes = routes }, func(t *testing.T, v *virtualRig) {
		v.get("/me", "Authorization", "Bearer "+ticket(t, "ada", nil)).want(t, http.StatusOK, "ada <nil>")
		v.get("/me").want(t, http.StatusOK, "sign in")
		v.call(http.MethodPost, "/api/prizes", "").want(t, http.StatusOK, "given")
		v.ask(http.MethodPost, "/api/prizes", nil).want(t, http.StatusUnauthorized)
		v.upload(nil).want(t, http.StatusUnauthorized)
		v.get("/pad.html").want(t, http.StatusOK, "pad")
	})
}

func TestASavedMatchLeadsToOneRoomUntilItIsOver(t *testing.T) {
	inVirtualTime(t, func(c *server.Config) { withAPI(c); withTickets()(c) }, func(t *testing.T, v *virtualRig) {
		made := v.call(http.MethodPost, "/api/rooms", `{"setup":{"ticks":300},"players":[{"identity":"ada"},{"identity":"bob"}]}`).created(t)
		v.call(http.MethodPost, "/api/rooms/"+made.Code+"/save", "").want(t, http.StatusConflict)
		ada, bob := v.enterAs("ada", made.Code), v.enterAs("bob", made.Code)
		v.untilTick(ada, 100)
		saving := v.call(http.MethodPost, "/api/rooms/"+made.Code+"/save", "")
		v.description().describes(t, "Saved", saving.body)
		save := saving.created(t).Save
		if shown := v.result(bob).Saved; shown != save {
			t.Errorf("the players were shown %q", shown)
		}
		ada.Leave()
		bob.Leave()
		time.Sleep(24 * time.Hour)

		v.enterAs("ada", save).Close()
		time.Sleep(time.Hour) // Nobody else came, and that room has ended.
		bob = v.come(play.Config{Code: "https://example.com/r/" + save, Credential: holding(ticket(t, "bob", nil))})
		ada = v.enterAs("ada", save)
		v.untilTick(bob, 110)
		if ada.Code() != bob.Code() || fmt.Sprint(ada.Seats(), bob.Seats()) != "[0] [1]" {
			t.Errorf("they are in %s and %s, in seats %v and %v", ada.Code(), bob.Code(), ada.Seats(), bob.Seats())
		}
		if result := v.result(ada); result.Ticks != 300 || result.Cut != "" {
			t.Errorf("got %+v", result)
		}
		v.pass(time.Second)
		wantRefusal(t, v.enterAs("ada", save).Err(), transport.NoRoom, "no such saved match")
	})
}

func TestAnOldTokenDoesNotAdmitAPlayerToASavedMatch(t *testing.T) {
	inVirtualTime(t, withTickets(), func(t *testing.T, v *virtualRig) {
		ada := v.enter(play.Config{Credential: holding(ticket(t, "ada", nil)), Picks: scriptPicks(t, script{Ticks: endless})})
		ada.Start()
		v.untilTick(ada, 10)
		ada.SaveMatch()
		save := v.result(ada).Saved
		token, _ := message.SplitToken(ada.Token())
		ada.Leave()
		time.Sleep(time.Hour)

		wantRefusal(t, v.enter(play.Config{Code: save, Token: token}).Err(), message.NotAdmitted, "sign in")
		wantRefusal(t, v.enter(play.Config{Code: save, Credential: holding(token)}).Err(), message.NotAdmitted, "cannot be read")
		wantRefusal(t, v.enter(play.Config{Code: save, Token: token, Credential: holding(ticket(t, "eve", nil))}).Err(), message.Full, "reserved")
		ada = v.enter(play.Config{Code: save, Token: token, Credential: holding(ticket(t, "ada", nil))})
		v.untilTick(ada, 60)
		ada.Close()
		must(t, v.enter(play.Config{Code: ada.Code(), Token: token}).Err())
	})
}

func TestSavedMatchesHaveALimitAndExpire(t *testing.T) {
	inVirtualTime(t, func(c *server.Config) { withAPI(c); c.Limits.Saves, c.Limits.SaveTime = 2, 2*time.Hour }, func(t *testing.T, v *virtualRig) {
		save := func() *play.Client {
			player := v.play(v.dial(), script{Ticks: endless})
			v.untilTick(player, 1)
			player.SaveMatch()
			v.pass(time.Second)
			return player
		}
		first, second, third := v.result(save()).Saved, v.result(save()).Saved, save()
		wantRefusal(t, third.TakeDenied(), transport.Limited, "limit of 2 saved matches. The match goes on.")
		third.Leave()
		v.call(http.MethodDelete, "/api/saves/"+first, "").want(t, http.StatusNoContent)
		v.call(http.MethodDelete, "/api/saves/"+first, "").want(t, http.StatusNotFound)
		kept := v.result(save()).Saved
		for _, client := range v.clients {
			client.Leave()
		}
		time.Sleep(90 * time.Minute)
		v.enter(play.Config{Code: kept}).Leave()
		time.Sleep(time.Hour)
		wantRefusal(t, v.enter(play.Config{Code: second}).Err(), transport.NoRoom, "expired")
		must(t, v.enter(play.Config{Code: kept}).Err())
	})
}

func TestASavedMatchGoesOnAtAnyNodeAndOutlastsTheirDeaths(t *testing.T) {
	t.Parallel()
	inSimulation(t, 3, func(f *fleet) {
		f.onSimulated(natssim.New(1, 1), true)
		f.boot()
		a, b, c := f.nodes[0], f.nodes[1], f.nodes[2]
		ada := f.join(a, "", 20*time.Second)
		bo := f.join(a, ada.Code(), 0)
		ada.Start()
		f.pass(5 * time.Second)
		ada.SaveMatch()
		ada.untilSaved()
		save := ada.View().Result().Saved
		open := func(p *racer, at ...*node) {
			token := p.Token()
			p.Leave()
			p.dialOnly(at...)
			p.open(save, strings.Split(token, ".")[0], 0)
			f.until("the saved match's room", time.Minute, func() bool { return p.Status() == roomlink.Connected })
		}
		open(ada, b)
		b.kill()
		ada.dialOnly(c)
		f.pass(10 * time.Second)
		open(bo, a)
		bo.untilSaved()
		if result := bo.View().Result(); ada.Code() != bo.Code() || result.Ticks != 200 || fmt.Sprint(result.Players) != "[1 2]" {
			f.t.Errorf("in rooms %s and %s, it ended as %+v", ada.Code(), bo.Code(), result)
		}
		f.pass(5 * time.Second)
		bo.Close()
		bo.open(save, "", 0)
		f.until("the refusal", time.Minute, func() bool { return bo.Status() == roomlink.Closed })
		wantRefusal(f.t, bo.Err(), transport.NoRoom, "no such saved match")
	})
}
