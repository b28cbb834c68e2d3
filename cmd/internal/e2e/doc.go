// Package e2e plays the game in Chromium, against the real retick command.
//
// The harness is in build_test.go (the binaries, built once), server_test.go (a server process),
// page_test.go (a tab) and driver_test.go (hands on the keys). Software GL is slow, so a page is
// small and draws two frames a second, and most pages draw them into a WebGL that fills no pixels.
// A test never sleeps in place of waiting for a condition, and never needs to be quick.
//
// The main paths run by default. The other tests need -tour, or to be named by -run.
// To photograph every page, run the tests with -run TestTextFits -shots DIR.
package e2e
