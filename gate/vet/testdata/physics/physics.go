// Package physics is a library that package waived accepts in part.
package physics

import (
	"math/rand/v2"
	"os"
	"time"
)

var steps int

func Step() {
	steps++
	time.Now()
	rand.Int() // want randomness
}

func Log() {
	os.Getpid()
	rand.Int() // want randomness
}

func Shared() { os.Getpid() } // want io

func Wear(grip []int32) { grip[0]-- }
