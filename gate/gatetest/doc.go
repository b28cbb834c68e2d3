// Package gatetest runs Retick's determinism checks from one line of a Go test.
//
//	func TestSync(t *testing.T) { gatetest.Sync(t, Game, 2, Setup{}) }
//	func TestGate(t *testing.T) { gatetest.Gate(t, "testdata") }
//	func TestVet(t *testing.T)  { gatetest.Vet(t, ".") }
package gatetest
