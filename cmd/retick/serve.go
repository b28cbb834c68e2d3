package main

import "github.com/retick/retick/cmd/tools"

func serveConfig() tools.ServeConfig {
	return tools.ServeConfig{}
}
