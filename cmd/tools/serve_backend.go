package tools

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/retick/retick/transport/server"
)

// Secrets come from files or from these variables, since every user of a machine can read a command line.
const (
	ticketKeyVariable     = "RETICK_TICKET_KEY"
	webhookURLVariable    = "RETICK_WEBHOOK"
	webhookSecretVariable = "RETICK_WEBHOOK_SECRET"
	apiKeyVariable        = "RETICK_API_KEY"
)

var purposes = []server.Purpose{server.ToPlay, server.ToShow, server.ToPad, server.ToWatch, server.ToUpload, server.ToQueue, server.ToRank}

// backendFlags join a server to the game's backend.
type backendFlags struct {
	ticketKeys, guests     []string
	audience               string
	webhook, webhookSecret string
	apiKey                 string
}

func (f *backendFlags) declare(set *pflag.FlagSet) {
	set.StringArrayVar(&f.ticketKeys, "ticket-key", nil,
		"admit only players with a ticket (JWT) signed for the secret or public key in this `file` (or set "+ticketKeyVariable+")")
	set.StringVar(&f.audience, "ticket-audience", "", "the `aud` that a ticket must have (default the game's name)")
	set.StringSliceVar(&f.guests, "guests", nil, fmt.Sprintf("with tickets, a `purpose` that needs none, among %v", purposes))
	set.StringVar(&f.webhook, "webhook", "", "post each match's result to this `URL` (or set "+webhookURLVariable+")")
	set.StringVar(&f.webhookSecret, "webhook-secret", "", "sign the webhook with the secret in this `file` (or set "+webhookSecretVariable+")")
	set.StringVar(&f.apiKey, "api-key", "", "serve the API under /api/ to those who have the key in this `file` (or set "+apiKeyVariable+")")
}

// apply reads the secrets. pages is the folder that is served as it is, if there is one.
func (f *backendFlags) apply(config *server.Config, pages string) (err error) {
	secret := func(flag, file, variable string) string {
		text, fault := readSecret(file, variable, pages)
		if fault != nil && err == nil {
			err = fmt.Errorf("--%s: %w", flag, fault)
		}
		return text
	}
	tickets := server.Tickets{Audience: cmp.Or(f.audience, config.Rules.Name)}
	for _, file := range f.ticketKeys {
		if file == "" {
			return errors.New("--ticket-key needs a file")
		}
		tickets.Keys = append(tickets.Keys, []byte(secret("ticket-key", file, "")))
	}
	if key, set := os.LookupEnv(ticketKeyVariable); set && f.ticketKeys == nil {
		// An empty one is a mistake, which must not open the server to everyone.
		tickets.Keys = [][]byte{[]byte(key)}
	}
	webhook := server.Webhook{URL: cmp.Or(f.webhook, os.Getenv(webhookURLVariable))}
	webhook.Secret = secret("webhook-secret", f.webhookSecret, webhookSecretVariable)
	config.APIKey = secret("api-key", f.apiKey, apiKeyVariable)
	switch {
	case err != nil:
		return err
	case webhook.URL != "" && webhook.Secret == "":
		return errors.New("--webhook needs --webhook-secret: make one with `openssl rand -base64 32`")
	case webhook.URL != "":
		config.Webhook = &webhook
	case f.webhookSecret != "":
		return errors.New("--webhook-secret is for a server with --webhook")
	}
	return f.admit(config, tickets)
}

func (f *backendFlags) admit(config *server.Config, tickets server.Tickets) (err error) {
	for _, guest := range f.guests {
		if !slices.Contains(purposes, server.Purpose(guest)) {
			return fmt.Errorf("--guests takes some of %v, not %q", purposes, guest)
		}
		tickets.Guests = append(tickets.Guests, server.Purpose(guest))
	}
	switch {
	case tickets.Keys == nil && (f.guests != nil || f.audience != ""):
		return errors.New("--guests and --ticket-audience are for a server with --ticket-key: without one, everyone is a guest")
	case tickets.Keys == nil:
		return nil
	case config.Admit != nil:
		return errors.New("--ticket-key would replace this game's own admission: let its Admit use server.Tickets")
	}
	config.Admit, err = tickets.AdmitFunc()
	return err
}

func readSecret(file, variable, pages string) (string, error) {
	if file == "" {
		return strings.TrimSpace(os.Getenv(variable)), nil
	}
	data, err := os.ReadFile(file)
	if err != nil {
		// The path is left out, in case it is the secret itself.
		return "", fmt.Errorf("it takes a file, which cannot be read: %w", errors.Unwrap(err))
	}
	if within, err := filepath.Rel(realPath(pages), realPath(file)); pages != "" && err == nil && filepath.IsLocal(within) {
		return "", fmt.Errorf("%s is in the folder of --pages, so anyone could download it", file)
	}
	secret := strings.TrimSpace(string(data))
	if secret == "" {
		return "", fmt.Errorf("%s is empty", file)
	}
	return secret, nil
}

// realPath is "" for a path that leads nowhere.
func realPath(path string) string {
	absolute, _ := filepath.Abs(path)
	resolved, _ := filepath.EvalSymlinks(absolute)
	return resolved
}
