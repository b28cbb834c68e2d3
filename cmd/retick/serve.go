package main

import (
	"bytes"

	"github.com/retick/retick/client/lobby"
	"github.com/retick/retick/client/web"
	"github.com/retick/retick/cmd/tools"
	"github.com/retick/retick/replay/store/cluster"
	"github.com/retick/retick/rollback"
	"github.com/retick/retick/sim"
)

func serveConfig() tools.ServeConfig {
	return tools.ServeConfig{
		Title: "Retick", Lobby: lobby.Rules{}, Preview: previewRace, Cluster: cluster.Connect,
		Pages: web.Files(), Client: "../retick-client", Programs: map[string]string{"pad.wasm": "../retick-pad"},
		Netcode: rollback.HostOptions{AcceptCommand: func(data []byte) bool { return bytes.Equal(data, sim.QuitCommand()) }},
	}
}
