package main

import (
	"github.com/retick/retick/client/lobby"
	"github.com/retick/retick/client/web"
	"github.com/retick/retick/cmd/tools"
	"github.com/retick/retick/replay/store/cluster"
	"github.com/retick/retick/rollback"
)

func serveConfig() tools.ServeConfig {
	return tools.ServeConfig{
		Title: "Retick", Lobby: lobby.Rules{}, Preview: previewRace, Cluster: cluster.Connect,
		Pages: web.Files(), Client: "../retick-client", Programs: map[string]string{"pad.wasm": "../retick-pad"},
		Netcode: rollback.HostOptions{NoCommands: true},
	}
}
