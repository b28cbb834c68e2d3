// Package vet is the static determinism check. It starts at the functions that
// a program gives to core.NewGame or core.NewLoadedGame, follows them across
// packages, and reports whatever could give two machines different states,
// each with its call chain and what to use in its place.
//
// A comment with a reason waives the line that it ends or stands above, or the
// function that it documents:
//
//	//retick:allow the sum is the same in any order
//
// A waiver may name the kinds of finding that it covers, and with them a whole package:
//
//	//retick:allow kind=clock,io package=example.com/physics it only times itself
//
// [Check] runs the check on packages, and [Analyzer] plugs into any go/analysis
// driver. Such a driver shows it one package at a time, which is why it has a graph
// of its own: the call graphs of go/ssa need the whole program, and say nothing of
// which memory is written.
package vet
