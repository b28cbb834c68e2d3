// Package sound plays the synthesizer of package synth on the machine's sound device.
// It needs neither Ebitengine nor the rules, so the phone pad uses it too.
package sound
