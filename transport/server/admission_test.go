package server_test

import (
	"context"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/retick/retick/transport/internal/protocol"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/pad"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
	"github.com/retick/retick/transport/server"
)

var ticketSecret = []byte("a secret of thirty-two bytes or more")

// sign makes a ticket that lasts a minute. A change to nil takes a claim out.
func sign(t testing.TB, method jwt.SigningMethod, key any, subject string, changes jwt.MapClaims) string {
	claims := jwt.MapClaims{"sub": subject, "aud": "faulty", "exp": time.Now().Add(time.Minute).Unix()}
	maps.Copy(claims, changes)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	signed, err := jwt.NewWithClaims(method, claims).SignedString(key)
	if err != nil {
		t.Fatal(err)
	}
	return signed
}

func ticket(t testing.TB, subject string, changes jwt.MapClaims) string {
	return sign(t, jwt.SigningMethodHS256, ticketSecret, subject, changes)
}

func withTickets(guests ...server.Purpose) func(*server.Config) {
	return func(config *server.Config) {
		config.Admit, _ = server.Tickets{Audience: "faulty", Keys: [][]byte{ticketSecret}, Guests: guests}.AdmitFunc()
	}
}

func holding(credential string) roomlink.Credential {
	return func(context.Context) (string, error) { return credential, nil }
}

// come adds a client without waiting for it.
func (v *virtualRig) come(config play.Config) *play.Client {
	config.Rules, config.Dial = harmless.Rules, v.dial()
	client := play.Join(config)
	v.clients = append(v.clients, client)
	return client
}

func (v *virtualRig) enter(config play.Config) *play.Client {
	client := v.come(config)
	v.until("an answer", func() bool { return client.Status() != roomlink.Connecting })
	return client
}

func (v *virtualRig) enterAs(subject, code string) *play.Client {
	return v.enter(play.Config{Code: code, Credential: holding(ticket(v.rig.t, subject, nil))})
}

func publicPEM(t *testing.T, key any) []byte {
	der, err := x509.MarshalPKIXPublicKey(key)
	must(t, err)
	return pem.EncodeToMemory(&pem.Block{Type: "PUBLIC KEY", Bytes: der})
}

func TestTicketsAreTakenOrRefusedWithTheirReason(t *testing.T) {
	t.Parallel()
	edPublic, edPrivate, _ := ed25519.GenerateKey(nil)
	ec, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	rs, _ := rsa.GenerateKey(rand.Reader, 2048)
	_, otherKey, _ := ed25519.GenerateKey(nil)
	admit, err := server.Tickets{Audience: "faulty", Keys: [][]byte{
		[]byte("the secret that is on its way out, long enough"), append(ticketSecret, '\n'),
		publicPEM(t, edPublic), publicPEM(t, &ec.PublicKey), publicPEM(t, &rs.PublicKey),
	}}.AdmitFunc()
	must(t, err)
	const forged = "not signed by this game"
	for _, c := range [][2]string{
		{ticket(t, "ada", jwt.MapClaims{"name": "Ada", "rating": 1499.6, "room": "kxbq"}), "{ada Ada 1500} <nil>"},
		{sign(t, jwt.SigningMethodEdDSA, edPrivate, "ed", nil), "{ed  0} <nil>"},
		{sign(t, jwt.SigningMethodES256, ec, "ec", nil), "{ec  0} <nil>"},
		{sign(t, jwt.SigningMethodRS256, rs, "rs", jwt.MapClaims{"aud": []string{"shop", "faulty"}}), "{rs  0} <nil>"},
		{"", "need to sign in"},
		{"not.a.ticket", "cannot be read"},
		{sign(t, jwt.SigningMethodHS256, []byte("a guess"), "ada", nil), forged},
		{sign(t, jwt.SigningMethodEdDSA, otherKey, "ada", jwt.MapClaims{"aud": "chess"}), forged},
		{sign(t, jwt.SigningMethodNone, jwt.UnsafeAllowNoneSignatureType, "ada", nil), forged},
		{sign(t, jwt.SigningMethodHS256, publicPEM(t, edPublic), "ada", nil), forged},
		{ticket(t, "ada", jwt.MapClaims{"exp": time.Now().Add(-time.Minute).Unix()}), "has expired"},
		{ticket(t, "ada", jwt.MapClaims{"nbf": time.Now().Add(time.Hour).Unix()}), "not valid yet"},
		{ticket(t, "ada", jwt.MapClaims{"aud": "chess"}), "another game"},
		{ticket(t, "ada", jwt.MapClaims{"aud": nil}), "needs aud and exp"},
		{ticket(t, "ada", jwt.MapClaims{"exp": nil}), "needs aud and exp"},
		{ticket(t, "ada", jwt.MapClaims{"room": "BBBB"}), "another room"},
		{ticket(t, "", nil), "no sub"},
		{ticket(t, strings.Repeat("x", 300), nil), "256 bytes"},
	} {
		who, err := admit(t.Context(), server.Applicant{Credential: c[0], Purpose: server.ToPlay, Room: "KXBQ"})
		if got := fmt.Sprint(who, " ", err); !strings.Contains(got, c[1]) || err != nil && who != (room.Identity{}) {
			t.Errorf("got %s, want %s", got, c[1])
		}
	}

	private, _ := x509.MarshalPKCS8PrivateKey(edPrivate)
	public, _ := x509.MarshalPKIXPublicKey(edPublic)
	for key, want := range map[string]string{
		"short": "needs 32",
		string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})): "needs the PUBLIC KEY",
		strings.ReplaceAll(string(publicPEM(t, edPublic)), "\n", `\n`):              "not in PEM",
		base64.StdEncoding.EncodeToString(public):                                   "not in PEM",
	} {
		if _, err := (server.Tickets{Audience: "faulty", Keys: [][]byte{[]byte(key)}}).AdmitFunc(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestEveryWayInNeedsATicketUnlessGuestsMayTakeIt(t *testing.T) {
	inVirtualTime(t, withTickets(server.ToWatch), func(t *testing.T, v *virtualRig) {
		wantRefusal(t, v.enter(play.Config{}).Err(), message.NotAdmitted, "sign in")
		if !v.hasMetric("retick_rooms 0") {
			t.Error("a room was made for somebody who was refused")
		}
		screen := v.enter(play.Config{Role: message.RoleScreen, Credential: holding(ticket(t, "ada", nil))})
		must(t, screen.Err())
		must(t, v.enter(play.Config{Code: screen.Code(), Role: message.RoleSpectator}).Err())
		wantRefusal(t, v.enter(play.Config{Code: screen.Code(), Role: message.RoleSpectator, Credential: holding("x")}).Err(), message.NotAdmitted, "read")
		wantRefusal(t, v.enter(play.Config{Code: screen.Code(), Role: message.RoleScreen, Token: "a guess"}).Err(), message.NotAdmitted, "sign in")

		for credential, want := range map[string]roomlink.Status{"": roomlink.Closed, ticket(t, "bob", nil): roomlink.Connected} {
			phone := pad.Join(pad.Config{Game: "faulty", Dial: v.dial(), Code: screen.Code(), Credential: holding(credential)})
			v.until("the pad's answer", func() bool { phone.Update(time.Millisecond); return phone.Status() != roomlink.Connecting })
			if phone.Status() != want {
				t.Errorf("the pad is %v: %v", phone.Status(), phone.Err())
			}
			phone.Close()
		}

		file := script{Ticks: 10}.recorded(t)
		v.upload(file).want(t, http.StatusUnauthorized, "sign in")
		v.ask(http.MethodPost, "/replays", file, "Authorization", "Bearer "+ticket(t, "ada", nil)).want(t, http.StatusCreated)
	})
}

func TestAHookThatHangsOrFailsHoldsUpNoMatchAndLogsNoCredential(t *testing.T) {
	const secret = "s3cret/+ticket"
	admit := func(ctx context.Context, a server.Applicant) (room.Identity, error) {
		switch strings.TrimSuffix(a.Credential, secret) {
		case "hang":
			time.Sleep(50 * time.Second)
		case "panic":
			panic("cannot read " + a.Credential)
		case "fail":
			return room.Identity{}, fmt.Errorf("GET /who?ticket=%s for %v: %w", url.QueryEscape(a.Credential), a, errors.ErrUnsupported)
		case "banned":
			return room.Identity{}, server.Refuse("You are banned until May.")
		}
		return room.Identity{ID: "ada"}, nil
	}
	inVirtualTime(t, func(c *server.Config) { c.Admit = admit }, func(t *testing.T, v *virtualRig) {
		ada := v.enter(play.Config{Credential: holding(secret), Picks: scriptPicks(t, script{Ticks: endless})})
		ada.Start()
		v.untilTick(ada, 1)
		wantRefusal(t, v.enter(play.Config{Code: ada.Code(), Credential: holding("banned" + secret)}).Err(), message.NotAdmitted, "until May")
		began, before := time.Now(), sealed(ada)
		for _, trouble := range []string{"hang", "panic", "fail"} {
			wantRefusal(t, v.enter(play.Config{Code: ada.Code(), Credential: holding(trouble + secret)}).Err(), message.Unchecked, "cannot check")
		}
		if took := time.Since(began); took > 6*time.Second || sealed(ada)-before < 290 {
			t.Errorf("the refusals took %v, in which %d frames were sealed", took, sealed(ada)-before)
		}
		v.ask(http.MethodPost, "/replays", nil, "Authorization", "Bearer fail"+secret).want(t, http.StatusServiceUnavailable)

		ada.Close()
		began = time.Now()
		back := v.enter(play.Config{Code: ada.Code(), Token: ada.Token(), Credential: holding("hang" + secret)})
		if back.Me() != ada.Me() || time.Since(began) > time.Second {
			t.Errorf("a member came back as %d after %v: %v", back.Me(), time.Since(began), back.Err())
		}
		back.Stop()
		file := v.get("/replays/"+v.result(back).Replay+".rtk").want(t, http.StatusOK).body
		for _, text := range []string{"did not answer within 5s", "a panic in the admission hook", "unsupported operation"} {
			v.wantLogged(text)
		}
		if v.logged("s3cret") || strings.Contains(file, "s3cret") {
			t.Error("a credential is in the log or the replay")
		}
	})
}

func TestAConnectionThatSaysNoHelloIsNotAdmitted(t *testing.T) {
	inVirtualTime(t, withTickets(), func(t *testing.T, v *virtualRig) {
		for want, first := range map[string][]byte{
			"heard no hello": nil, "must come first": message.Encode(&protocol.Start{}), "no such role": message.Encode(&message.Hello{Role: 9}),
			"at most 8192": message.Encode(&message.Hello{Credential: strings.Repeat("x", 9000)}), "older": {byte(protocol.KindHello), 1, 0x80},
		} {
			conn, err := v.dial()(t.Context(), "")
			must(t, err)
			if first != nil {
				must(t, conn.SendMessage(first))
			}
			v.until("the refusal", func() bool { conn.Poll(); return conn.Err() != nil })
			if !strings.Contains(conn.Err().Error(), want) {
				t.Errorf("got %v, want %s", conn.Err(), want)
			}
		}
	})
}
