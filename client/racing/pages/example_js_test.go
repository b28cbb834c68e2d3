package pages_test

import (
	"log"

	"github.com/retick/retick/client/racing/pages"
	"github.com/retick/retick/transport/browser"
)

// This is the whole of the program that index.html loads.
func ExampleRun() {
	if err := pages.Run(browser.Dialer(browser.Options{})); err != nil {
		log.Fatal(err)
	}
}
