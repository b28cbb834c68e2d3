package direct

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"github.com/retick/retick/transport/internal/meeting"
)

// keys tell the room's own players from others who have its code. The host adds one when a player is removed, and a
// device believes only those who show its own newest. The older ones let a player who missed a change find the host.
type keys []string

func (k keys) fit() bool {
	return len(k) <= maxKeys && !slices.ContainsFunc(k, func(key string) bool { return len(key) > maxSecret })
}

// proof is what a device shows to one that has so many keys: the newest that both should have.
func (k keys) proof(of meeting.ID, theirs uint8) [8]byte {
	if len(k) == 0 {
		return [8]byte{}
	}
	var buffer [8 + maxSecret]byte
	key := k[min(len(k), max(int(theirs), 1))-1]
	sum := sha256.Sum256(append(binary.LittleEndian.AppendUint64(buffer[:0], uint64(of)), key...))
	return [8]byte(sum[:])
}

// isKin reports whether another device has shown this one's newest key.
func (d *device) isKin(l *link) bool {
	k := d.copy.keys
	return len(k) > 0 && int(l.said.Keys) >= len(k) && l.said.Proof == k.proof(l.id, maxKeys)
}

func (c *roomCopy) changeKey() {
	if len(c.keys) < maxKeys {
		c.keys = append(c.keys, rand.Text())
		c.version++
	}
}
