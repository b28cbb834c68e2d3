// Package tools gives any game Retick's command line: serve, replay, vet, gate and soak. A game's main is one call to
// [Main].
package tools
