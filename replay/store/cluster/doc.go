// Package cluster is a [store.Store] that several servers share, on NATS
// JetStream 2.11 or later. A game that never imports it does not link NATS.
//
// Each server keeps a key alive in a bucket whose keys expire. So one heartbeat
// renews all of a server's leases, and no two machines compare clocks. A room's
// record and journals are messages in a stream, and each write names the sequence
// of the room's last one. A server takes a room by adding a fence that names it,
// which makes every later write of the old holder fail. Finished replays are in an
// object store, and in the data folder of the server that stored them.
package cluster
