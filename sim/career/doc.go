// Package career is one driver's climb through three championships, among teams and rivals that change from year to year.
//
// A [Career] is a function of its [Terms], the teams that the player has signed for, and the results of their sessions.
// A save holds no more than that, so every figure and draw here is part of its format: a change to one needs a new version.
package career
