package play

import (
	"errors"
	"fmt"
	"time"

	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/transport/internal/keep"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

// saved is a solo room as its host would have it on a disk.
type saved struct {
	Token  string `msgpack:"token"`
	Record []byte `msgpack:"record"`
	// Earlier holds the journals of the series before the last match, by their ids.
	Earlier  map[string][]byte `msgpack:"earlier"`
	Replay   string            `msgpack:"replay"`
	Journal  []byte            `msgpack:"journal"`
	Finished bool              `msgpack:"finished"`
}

// Save returns a solo room for [SoloConfig.Resume], with its match as far as it is sealed. Online it returns nil.
func (c *Client) Save() []byte {
	if c.solo == nil {
		return nil
	}
	c.solo.room.Flush()
	c.solo.Update(0)
	token, _ := message.SplitToken(c.Token()) // Receipts would tell the player that the match may have been rewound.
	last := c.solo.kept.Last()
	s := saved{Token: token, Record: c.solo.kept.Record, Replay: last.ID, Journal: last.Data, Finished: last.Finished}
	s.Earlier = map[string][]byte{}
	for _, result := range c.View().Results {
		if j := c.solo.kept.Journal(result.Replay); j != nil && j.ID != s.Replay {
			s.Earlier[j.ID] = j.Data
		}
	}
	data, err := wire.Marshal(s)
	if err != nil {
		panic(err) // It is plain data.
	}
	return data
}

func resume(data []byte, rerun bool, hosting room.Config, config Config) (*Client, error) {
	var s saved
	if err := wire.Unmarshal(data, &s); err != nil {
		return nil, fmt.Errorf("the saved room cannot be read: %w", err)
	}
	if old, err := replay.Parse(s.Journal); rerun && err == nil && !old.Complete && old.Spec.Build != hosting.Build {
		// If the new rules cannot even start it, the room ends it with a notice.
		if journal, err := replay.Rerecord(hosting.Rules, old, hosting.Build); err == nil {
			s.Journal = journal
		}
	}
	host := &Host{now: time.Unix(0, 0)}
	for id, journal := range s.Earlier {
		*host.kept.Open(id) = keep.Journal{ID: id, Data: journal, Finished: true}
	}
	*host.kept.Open(s.Replay) = keep.Journal{ID: s.Replay, Data: s.Journal, Finished: s.Finished}
	var err error
	if host.room, err = room.Restore(hosting, s.Record, s.Journal, host.now); err != nil {
		return nil, err
	}
	config.Token, config.Picks, config.Assets = s.Token, nil, nil // The room has its own, which may have changed since.
	c := host.Join(config)
	c.solo = host
	for range startTurns {
		if c.Update(0); c.Err() != nil {
			return nil, c.Err()
		}
	}
	if c.View().Code == "" {
		return nil, errors.New("the saved room did not open")
	}
	return c, nil
}
