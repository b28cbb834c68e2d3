// Package tools gives any game Retick's command line: serve, replay, gate and soak. A game's main is one call to
// [Main].
package tools
