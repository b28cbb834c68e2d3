package main

import (
	"github.com/retick/retick/client/racing/pad"
	"github.com/retick/retick/transport/browser"
)

func main() { pad.Run(browser.Dialer(browser.Options{})) }
