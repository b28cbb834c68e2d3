// Package synth makes every sound of the racing game from oscillators and noise.
// A Synth is told what sounds now (a Mix) and what just happened (a Cue), and is
// read as a stream of stereo samples. It touches no device and reads no clock.
package synth
