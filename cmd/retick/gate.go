package main

import "github.com/retick/retick/cmd/tools"

func gateConfig() tools.GateConfig {
	return tools.GateConfig{Runner: "github.com/retick/retick/cmd/retick-runner"}
}
