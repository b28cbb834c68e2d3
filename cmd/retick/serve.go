package main

import (
	_ "embed"
	"strings"

	"github.com/retick/retick/client/racing/preview"
	"github.com/retick/retick/client/racing/web"
	"github.com/retick/retick/cmd/tools"
	"github.com/retick/retick/replay/store/cluster"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim/input"
	"github.com/retick/retick/sim/lobby"
	"github.com/retick/retick/transport/room/quick"
)

// clientFlags leave inlining, which adds a tenth to the download, to the packages that run in every frame. The
// Makefile reads the same file.
//
//go:embed serve_client.flags
var clientFlags string

func serveConfig() tools.ServeConfig {
	return tools.ServeConfig{
		Title: "Retick", Lobby: lobby.Rules{}, Preview: preview.Of, Cluster: cluster.Connect, Direct: true,
		Pages: web.Files(), Client: "../retick-client", Programs: map[string]string{"pad.wasm": "../retick-pad"},
		Modes: []quick.Mode{lobby.QuickRace}, Boards: lobby.FindBoard,
		BuildFlags: strings.Fields(clientFlags),
		Netcode:    rollback.HostOptions{AcceptCommand: input.AcceptCommand},
	}
}
