package main

import (
	"log"

	"github.com/retick/retick/client/racing/pages"
)

func main() {
	if err := pages.Run(); err != nil {
		log.Fatal(err)
	}
}
