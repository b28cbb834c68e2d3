// Package weekend strings matches of the circuit class into race weekends and championships. It keeps no state: the
// next match's setup, and the standings, are functions of the results so far. So a list of replays is a complete save,
// and can be checked by asking again for each match in turn.
//
// Every match of a weekend has the same seats and the same racers. A racer that has been knocked out of qualifying
// stays in its garage and keeps its place, so each part's results are the whole classification.
package weekend
