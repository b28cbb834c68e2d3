package tools

import (
	"context"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/spf13/cobra"
)

func TestADrainLastsNoLongerThanItsLimit(t *testing.T) {
	const never = 1000 * time.Hour
	for name, c := range map[string]struct {
		asked                           bool
		flag, interrupt, matches, stops time.Duration
		says                            string
	}{
		"an endless match":           {asked: true, interrupt: never, matches: never, stops: time.Hour, says: "still running after 1h"},
		"a match that ends":          {asked: true, interrupt: never, matches: time.Minute, stops: time.Minute},
		"an interrupt":               {asked: true, interrupt: time.Second, matches: never, stops: time.Second},
		"--drain":                    {asked: true, flag: 2 * time.Hour, interrupt: time.Second, matches: never, stops: 2 * time.Hour, says: "after 2h"},
		"--drain and only SIGTERM":   {flag: time.Minute, interrupt: time.Hour, matches: never, stops: time.Hour + time.Minute, says: "after 1m"},
		"SIGTERM, which is no drain": {interrupt: time.Second, matches: never, stops: time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			interrupted, interrupt := context.WithCancel(t.Context())
			defer time.AfterFunc(c.interrupt, interrupt).Stop()
			var said strings.Builder
			cmd, flags, began := new(cobra.Command), serveFlags{drain: c.flag, drainAsked: make(chan os.Signal, 1)}, time.Now()
			cmd.SetContext(interrupted)
			if cmd.SetErr(&said); c.asked {
				flags.drainAsked <- os.Interrupt
			}
			awaitStop(t.Context(), cmd, func(ctx context.Context) error {
				select {
				case <-time.After(c.matches):
				case <-ctx.Done():
				}
				return ctx.Err()
			}, &flags)
			if took := time.Since(began); took != c.stops || !strings.Contains(said.String(), c.says) || c.says == "" && said.Len() > 0 {
				t.Errorf("with %s the server stopped after %v, and said %q", name, took, &said)
			}
		})
	}
}
