package main

import (
	"log"

	"github.com/retick/retick/client/racing/pages"
	"github.com/retick/retick/transport/browser"
)

func main() {
	if err := pages.Run(browser.Dialer(browser.Options{})); err != nil {
		log.Fatal(err)
	}
}
