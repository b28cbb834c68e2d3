// Package watch joins a match with a large state, natively or in a browser.
package watch

import (
	"fmt"
	"time"

	"github.com/retick/retick/rollback/testdata/testgame"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/play"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/room/message"
)

// Agreed starts the account of a join that went well.
const Agreed = "agreed"

const patience = 90 * time.Second

// Run watches a room until a checksum has passed, and returns an account of it.
func Run(dial transport.Dial, code string) string {
	client := play.Join(play.Config{Rules: testgame.Bulk.Rules, Dial: dial, Code: code, Role: message.RoleSpectator})
	defer client.Close()
	start, reports, lastShare := time.Now(), 0, 0.0
	for last := start; client.Status() < roomlink.Reconnecting && time.Since(start) < patience; time.Sleep(16 * time.Millisecond) {
		now := time.Now()
		client.Update(now.Sub(last))
		last = now
		if share, _ := client.Loading(); share > lastShare {
			reports, lastShare = reports+1, share
		}
		if len(client.Checksums()) > 0 && client.Session().Stats().Snapshots == 1 {
			return fmt.Sprintf("%s over %s after %.1f s, with %d reports of progress", Agreed, client.Transport(), time.Since(start).Seconds(), reports)
		}
	}
	return fmt.Sprintf("%v over %q after %.1f s, with %.2f loaded: %v", client.Status(), client.Transport(), time.Since(start).Seconds(), lastShare, client.Err())
}
