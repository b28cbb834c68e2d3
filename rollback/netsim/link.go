package netsim

import (
	"math"
	"time"

	"github.com/retick/retick/rollback/netsim/line"
)

type (
	// Conditions describes one direction of a connection: its latency, jitter, loss and speed.
	Conditions = line.Conditions
	// Link is one direction of a connection, with datagrams and a reliable stream.
	Link = line.Link
)

// NewLink returns a link whose faults follow from a seed.
func NewLink(conditions Conditions, seed uint64) *Link { return line.NewLink(conditions, seed) }

const never = time.Duration(math.MaxInt64)
