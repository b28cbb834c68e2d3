package rollback_test

import (
	"testing"
	"time"

	"github.com/retick/retick/rollback"
	"github.com/retick/retick/rollback/netsim"
)

func TestKeepingLevelWithAStrangerIsBoundedAndEnds(t *testing.T) {
	tb := fullTable(t, 2, rollback.Rollback, netsim.Conditions{})
	session := tb.members[0].Session
	tb.run(2 * time.Second)
	own := session.Footing()
	session.KeepLevel(rollback.Footing{Lead: time.Hour, Delay: 1000})
	tb.run(15 * time.Second)
	expectBetween(t, "the lead", session.Footing().Lead, 399*ms, 401*ms)
	expectBetween(t, "the delay", session.Footing().Delay, 3, 3)
	session.KeepLevel(rollback.Footing{})
	tb.run(15 * time.Second)
	expectBetween(t, "the lead afterwards", session.Footing().Lead, own.Lead-2*ms, own.Lead+2*ms)
	expectBetween(t, "the delay afterwards", session.Footing().Delay, own.Delay, own.Delay)
	expectBetween(t, "the late inputs", session.Stats().LateInputs, 0, 0)
	tb.agree()
}
