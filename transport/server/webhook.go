package server

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/retick/retick/transport/room"
)

const (
	// minWebhookSecretBytes is the least that Standard Webhooks allows.
	minWebhookSecretBytes = 24
	// maxWebhookAnswer is read so that the connection can be used again.
	maxWebhookAnswer = 64 << 10
)

// Webhook is where results are posted, signed as Standard Webhooks specifies. Any 2xx status counts as delivery. They
// are retried as for a [ResultFunc], and a redirect is a failure.
type Webhook struct {
	URL string
	// Secret is 24 bytes or more in base64, with or without "whsec_" before it.
	Secret string
	// Transport defaults to http.DefaultTransport.
	Transport http.RoundTripper
}

// event is a webhook's body.
type event struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      eventData `json:"data"`
}

type eventData struct {
	room.Finished
	Setup   json.RawMessage `json:"setup"`
	Outcome json.RawMessage `json:"results"`
}

func (s *Server) eventJSON(f room.Finished) []byte {
	data := eventData{Finished: f, Setup: s.forms.room.toJSON(f.Picks), Outcome: s.forms.resultsJSON(f.Results)}
	body, _ := json.Marshal(event{Type: "match.ended", Timestamp: time.UnixMilli(f.EndedAt).UTC(), Data: data}) // It is plain data.
	return body
}

func (w *Webhook) signer() (*standardwebhooks.Webhook, error) {
	// The URL is left out of errors, since it may hold a secret of its own.
	if u, err := url.Parse(w.URL); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return nil, errors.New("the webhook needs a URL such as https://example.com/results")
	}
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(w.Secret, "whsec_"))
	if err != nil || len(key) < minWebhookSecretBytes {
		return nil, fmt.Errorf("the webhook needs a secret of %d bytes or more, in base64", minWebhookSecretBytes)
	}
	return standardwebhooks.NewWebhookRaw(key)
}

func (s *Server) webhook(w Webhook) (ResultFunc, error) {
	signer, err := w.signer()
	if err != nil {
		return nil, err
	}
	client := &http.Client{Transport: w.Transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return func(ctx context.Context, f room.Finished) error {
		body, now := s.eventJSON(f), time.Now()
		signature, unsigned := signer.Sign(f.ID, now, body)
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.URL, bytes.NewReader(body))
		if err = errors.Join(err, unsigned); err != nil {
			return err
		}
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set(standardwebhooks.HeaderWebhookID, f.ID)
		request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
		request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
		response, err := client.Do(request)
		if err != nil {
			return errors.Unwrap(err) // It is a *url.Error, which names the URL.
		}
		defer response.Body.Close()
		_, _ = io.CopyN(io.Discard, response.Body, maxWebhookAnswer)
		if response.StatusCode/100 != 2 {
			return fmt.Errorf("it answered with status %d", response.StatusCode)
		}
		return nil
	}, nil
}
