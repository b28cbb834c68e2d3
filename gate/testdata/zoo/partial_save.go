package zoo

import "github.com/retick/retick/core"

type fuse struct{ length, burnt byte }

func (f *fuse) save(dst []byte) ([]byte, error) { return append(dst, f.length), nil }

func (f *fuse) load(data []byte) error {
	f.length = data[0]
	return nil
}

// A type's own save forgets a field.
var partialSave = exhibit(core.NewGame(info("partial_save"), startGraph, func(s *graph[fuse], _ *Setup, frame *Frame) {
	if advance(&s.State, frame) {
		s.Extra.burnt++
		s.Karts[1].Charge = int64(s.Extra.burnt)
	}
}, overGraph, core.SavedBy((*fuse).save, (*fuse).load)))
