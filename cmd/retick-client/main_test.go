//go:build !js

package main

import (
	"bytes"
	"strings"
	"testing"

	"github.com/retick/retick/cmd/internal/cli"
)

func TestBadChoicesAreRefusedBeforeAWindowOpens(t *testing.T) {
	for line, want := range map[string]struct {
		status int
		cause  string
	}{
		"--track moon":        {cli.ExitUsage, `no track "moon"`},
		"--laps 100":          {cli.ExitUsage, "1 to 99 laps"},
		"--room BCDF":         {cli.ExitUsage, "--room needs --server"},
		"--watch":             {cli.ExitUsage, "--watch needs --room"},
		"--rain race.rtk":     {cli.ExitUsage, "takes no flags"},
		"--track lost.rtrack": {cli.ExitFailed, "lost.rtrack"},
		"-o lost/race.rtk":    {cli.ExitFailed, "no folder lost"},
		"-o .":                {cli.ExitUsage, "is a folder"},
		"main_test.go":        {cli.ExitFailed, "main_test.go: not a Retick replay"},
	} {
		var said bytes.Buffer
		cmd := command()
		cmd.SetArgs(strings.Fields(line))
		cmd.SetErr(&said)
		if status := cli.Run(cmd); status != want.status || !strings.Contains(said.String(), want.cause) {
			t.Errorf("%s: status %d, %q", line, status, &said)
		}
	}
}
