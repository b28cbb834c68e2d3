package tools

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/retick/retick/core"
	"github.com/retick/retick/transport/server"
)

func TestBackendFlags(t *testing.T) {
	t.Chdir(t.TempDir())
	const secret = "dGhpcnR5LXR3byBieXRlcyBvciBtb3JlIG9mIHNlY3JldA=="
	if err := os.Mkdir("site", 0o700); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{"key": secret + "\n", "site/key": secret, "empty": "\n", "short": "hunter2"} {
		if err := os.WriteFile(filepath.FromSlash(name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ args, variable, value, want string }{
		{"", "", "", "admits=false webhook=false api=false"},
		{"--ticket-key key --guests watch,pad --api-key key --webhook http://b.test --webhook-secret key", "", "", "admits=true webhook=true api=true"},
		{"", ticketKeyVariable, secret, "admits=true"},
		{"", apiKeyVariable, secret, "api=true"},
		{"--webhook http://b.test", webhookSecretVariable, secret, "webhook=true"},
		{"", ticketKeyVariable, "", "needs 32"},
		{"--ticket-key=", "", "", "needs a file"},
		{"--ticket-key short", "", "", "needs 32"},
		{"--ticket-key empty", "", "", "empty is empty"},
		{"--api-key " + secret, "", "", "it takes a file"},
		{"--api-key site/key", "", "", "anyone could download it"},
		{"--guests watch", "", "", "with --ticket-key"},
		{"--ticket-audience chess", "", "", "with --ticket-key"},
		{"--ticket-key key --guests everyone", "", "", `not "everyone"`},
		{"--webhook http://b.test", "", "", "needs --webhook-secret"},
		{"--webhook-secret key", "", "", "with --webhook"},
	} {
		t.Run(c.want, func(t *testing.T) {
			if c.variable != "" {
				t.Setenv(c.variable, c.value)
			}
			var flags backendFlags
			set := pflag.NewFlagSet("serve", pflag.ContinueOnError)
			flags.declare(set)
			if err := set.Parse(strings.Fields(c.args)); err != nil {
				t.Fatal(err)
			}
			config := server.Config{Rules: &core.Rules{Info: core.Info{Name: "pong"}}}
			err := flags.apply(&config, "site")
			got := fmt.Sprintf("admits=%t webhook=%t api=%t", config.Admit != nil, config.Webhook != nil, config.APIKey == secret)
			if err != nil {
				got = err.Error()
			}
			if !strings.Contains(got, c.want) || strings.Contains(got, secret) {
				t.Errorf("%s: got %s", c.args, got)
			}
		})
	}
}
