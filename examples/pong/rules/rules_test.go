package rules

import (
	"testing"

	"github.com/retick/retick/gate/gatetest"
)

func TestVet(t *testing.T)  { gatetest.Vet(t, ".") }
func TestSync(t *testing.T) { gatetest.Sync(t, Game, 2, Setup{}) }
