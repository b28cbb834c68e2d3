// Package cluster is a [store.Store] that several servers share, on NATS
// JetStream 2.11 or later. A game that never imports it does not link NATS.
//
// Each server keeps a key alive in a bucket whose keys expire, and a second
// bucket names the server that holds each room. So one heartbeat renews all of
// a server's leases, and no two machines compare clocks. A room's record and
// journals are messages in a stream, and each write names the sequence of the
// room's last one: the mark that a takeover adds makes every later write of the
// old holder fail. Finished replays are in an object store.
package cluster
