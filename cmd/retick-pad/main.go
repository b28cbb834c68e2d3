//go:build !js

package main

import "log"

func main() { log.Fatal("retick-pad runs in a browser: build it with `make web`") }
