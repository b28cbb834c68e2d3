// Backend is the least that a game's backend does: it serves the game's pages, gives each browser a ticket, and takes
// each match's result once. It shares RETICK_TICKET_KEY and RETICK_WEBHOOK_SECRET with the game's server. A real one
// has accounts and a database, and can be written in any language.
package main

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v5"
	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

var (
	listen = flag.String("listen", "localhost:8081", "the address to serve")
	game   = flag.String("game", "arena", "the game's name")
	pages  = flag.String("pages", "pages", "the folder that the game's pages command wrote")
)

// giveTicket knows a player by a cookie, in place of a login.
func giveTicket(w http.ResponseWriter, r *http.Request) {
	cookie, err := r.Cookie("account")
	if err != nil {
		cookie = &http.Cookie{Name: "account", Value: rand.Text(), HttpOnly: true, SameSite: http.SameSiteLaxMode}
		http.SetCookie(w, cookie)
	}
	id := fmt.Sprintf("%.8x", sha256.Sum256([]byte(cookie.Value)))
	claims := jwt.MapClaims{"sub": id, "name": "Player " + id[:4], "aud": *game, "exp": time.Now().Add(5 * time.Minute).Unix()}
	ticket, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(os.Getenv("RETICK_TICKET_KEY")))
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	_, _ = io.WriteString(w, ticket)
}

// takeResults prints a line of JSON for each match, however often it is sent.
func takeResults(webhook *standardwebhooks.Webhook) http.HandlerFunc {
	var seen sync.Map
	return func(w http.ResponseWriter, r *http.Request) {
		var event struct{ Data json.RawMessage }
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, 1<<20))
		if err != nil || webhook.Verify(body, r.Header) != nil || json.Unmarshal(body, &event) != nil {
			http.Error(w, "That is not from the game's server.", http.StatusUnauthorized)
		} else if _, again := seen.LoadOrStore(r.Header.Get("webhook-id"), true); !again {
			fmt.Println(string(event.Data))
		}
	}
}

func main() {
	flag.Parse()
	webhook, err := standardwebhooks.NewWebhook(os.Getenv("RETICK_WEBHOOK_SECRET"))
	if err != nil {
		log.Fatal(err)
	}
	http.Handle("GET /play/", http.StripPrefix("/play/", http.FileServer(http.Dir(*pages))))
	http.HandleFunc("POST /ticket", giveTicket)
	http.Handle("POST /results", takeResults(webhook))
	log.Fatal(http.ListenAndServe(*listen, nil))
}
