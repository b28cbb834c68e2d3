// Package sim is the racing game's rules: the race from lights to flag, the
// karts and their items, the circuit cars, and the bots.
//
// [Game] runs a race from a [Setup]. Everything that changes is in [State];
// what does not, the track above all, is in the [Course]. Seat i drives racer i,
// and a bot drives every racer whose seat is empty, away or missing.
//
// A match ends when its last human is done. Its true results are those of its [Ending], in which the bots race on.
// [Revision] says how older rules are kept.
//
// Lengths are in metres, speeds in metres a second and times in ticks. A timer
// in the state holds the ticks that it has left, and zero means off.
//
// Files named kart_* are the kart class and those named car_* the circuit class,
// one mechanic to a file. The others serve every class.
package sim
