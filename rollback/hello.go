package rollback

import (
	"encoding/binary"
	"fmt"

	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/core"
	"github.com/retick/retick/rollback/internal/packet"
)

func helloOf(match *core.Match) packet.Hello {
	spec := match.Spec()
	identity := binary.LittleEndian.AppendUint64(nil, spec.Seed)
	identity = binary.LittleEndian.AppendUint16(append(identity, byte(spec.Seats)), uint16(spec.TicksPerSecond()))
	return packet.Hello{
		Version: packet.Version, Game: spec.Game, Revision: uint16(spec.Revision),
		Fingerprint: match.Rules().Fingerprint(spec.Revision),
		Match:       xxhash.Sum64(append(identity, spec.Setup...)),
	}
}

func compareHellos(host, session *packet.Hello) error {
	switch {
	case session.Version != host.Version:
		return fmt.Errorf("%w: the host speaks protocol %d, and this build %d", ErrIncompatible, host.Version, session.Version)
	case session.Game != host.Game:
		return fmt.Errorf("%w: the host runs %q, and this build %q", ErrIncompatible, host.Game, session.Game)
	case session.Revision != host.Revision:
		return fmt.Errorf("%w: the host has revision %d of the rules, and this build %d",
			ErrIncompatible, host.Revision, session.Revision)
	case session.Fingerprint != host.Fingerprint:
		return fmt.Errorf("%w: the host's build has other state or input fields than this one", ErrIncompatible)
	case session.Match != host.Match:
		return fmt.Errorf("%w: the host has another seed, setup, speed or number of seats", ErrIncompatible)
	}
	return nil
}
