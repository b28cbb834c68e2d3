// Crate is a game that the tests copy, change and deploy.
package main

import (
	"github.com/retick/retick/cmd/tools"
	"github.com/retick/retick/examples/testdata/crate/rules"
)

func main() {
	tools.Main(tools.Config{Rules: rules.Game.Rules, Serve: tools.ServeConfig{Client: "./client", Preview: rules.Preview}})
}
