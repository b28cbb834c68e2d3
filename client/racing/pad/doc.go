// Package pad is the page that makes a phone a wheel and pedals. It links neither the rules nor a renderer, so that a
// guest's download is small. Its pages are plain Go on a [pad.Phone], and run_js.go gives them the phone's hardware.
package pad
