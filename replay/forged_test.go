package replay_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"strings"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
)

func TestPartsThatPassTheirChecksMustStillFit(t *testing.T) {
	parts := replay.Sections(record(t, 1, 60))
	header, chunk, end := parts[0], parts[1], parts[2]
	must(t, verify(replay.Assemble(header, chunk, end)))
	changed := func(part []byte, at int) []byte {
		part = bytes.Clone(part)
		part[at] ^= 1
		return part
	}
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"a chunk of another tick":    {replay.Assemble(header, changed(chunk, 0), end), "out of place"},
		"an end at another tick":     {replay.Assemble(header, chunk, changed(end, 0)), "out of place"},
		"an end of another checksum": {replay.Assemble(header, chunk, changed(end, 1)), "out of place"},
		"a header that says it is large": {
			replay.Assemble(append(binary.AppendUvarint(nil, 1<<20), 0), chunk, end), "size is out of range",
		},
	} {
		if err := verify(c.file); !errors.Is(err, replay.ErrDamaged) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestAnInputOfAnotherShapeIsNamed(t *testing.T) {
	parsed, err := replay.Parse(record(t, 1, 1))
	must(t, err)
	parsed.Input = []core.InputField{{Name: "All", Size: 4}}
	if _, err := replay.NewPlayer(rules, parsed); err == nil || !strings.Contains(err.Error(), "other fields") {
		t.Errorf("got %v", err)
	}
}
