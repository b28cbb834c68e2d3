// Package yardstick gives benchmark times in a unit that carries from one machine to another. One yardstick is one
// pass of a dependent multiply chain over 512 words, about half a microsecond on a recent server core.
//
// It serves Retick's own benchmarks, and is not part of the promised API.
package yardstick
