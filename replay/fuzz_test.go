package replay_test

import (
	"errors"
	"testing"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay"
)

func TestANewerFormatSaysSo(t *testing.T) {
	if err := verify(replay.WithVersion(record(t, 1, 10), replay.FormatVersion+1)); !errors.Is(err, core.ErrNeedsNewerVersion) {
		t.Errorf("got %v", err)
	}
}

// checkStable requires that whatever verifies also survives being written again.
func checkStable(t *testing.T, data []byte) {
	if _, err := replay.Resume(rules, data, nil); err == nil && verify(data) == nil {
		must(t, verify(compact(t, data)))
	}
}

func FuzzFile(f *testing.F) {
	f.Add(record(f, 2, 130))
	f.Add(compact(f, record(f, 2, 130)))
	f.Fuzz(checkStable)
}

func FuzzSections(f *testing.F) {
	for _, data := range [][]byte{record(f, 3, 60), compact(f, record(f, 3, 300))} {
		parts := replay.Sections(data)
		f.Add(parts[0], parts[1], parts[2])
	}
	f.Fuzz(func(t *testing.T, header, chunk, end []byte) { checkStable(t, replay.Assemble(header, chunk, end)) })
}
