package main

import "github.com/retick/retick/cmd/tools"

func soakConfig() tools.SoakConfig {
	return tools.SoakConfig{}
}
