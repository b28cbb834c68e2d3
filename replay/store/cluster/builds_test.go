package cluster

import (
	"errors"
	"testing"
	"time"

	"github.com/retick/retick/replay/builds"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/replay/store/cluster/testdata/natstest"
)

func TestAnyNodeThatHasServedABuildPutsItBackInNATS(t *testing.T) {
	ctx, url, dir := t.Context(), natstest.Start(t), t.TempDir()
	node := func(url, dir string) *Store {
		s := open(t, Options{URL: url, Node: dir})
		must(t, s.UseFolder(ctx, dir, quiet))
		return s
	}
	prune := func(s *Store) {
		_, err := s.Prune(ctx, time.Time{})
		must(t, err)
	}
	first, second := node(url, t.TempDir()), node(url, dir)
	for _, deploy := range [][2]string{{"aa", "old pages"}, {"aa", "new pages"}, {"bb", "unsafe pages"}} {
		for _, s := range []*Store{first, second} {
			must(t, builds.NewLibrary(s).Keep(ctx, deploy[0], []byte(deploy[1]), false, 1<<20))
		}
	}
	must(t, first.RemoveBuild(ctx, "bb"))
	prune(second)

	empty := natstest.Start(t)
	prune(node(empty, dir))
	newcomer := open(t, Options{URL: empty, Node: "c"})
	if archive, err := newcomer.Build(ctx, "aa"); string(archive) != "new pages" {
		t.Errorf("the build came back as %q: %v", archive, err)
	}
	if _, err := newcomer.Build(ctx, "bb"); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("a build that was withdrawn came back: %v", err)
	}
}
