package rules

import (
	"testing"

	"github.com/retick/retick/gate/gatetest"
)

func TestSync(t *testing.T) { gatetest.Sync(t, Game, 2, Setup{}) }
