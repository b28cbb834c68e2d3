// Package view draws a race with Ebitengine, and tells the synthesizer what is heard.
// It reads a match's state and events, and never changes them.
//
// Make a [View] for each match. In each frame call [View.Show] with the newest state, pass on
// its events, and call [View.Draw]. Everything moves by the race's own time, so a race that
// is paused, slowed or played backwards looks right without being told.
package view
