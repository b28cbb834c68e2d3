package page

import (
	"testing"
	"time"
)

func TestATabStopsReloadingInALoop(t *testing.T) {
	for _, c := range []struct {
		builds string
		every  time.Duration
		want   int
	}{{"aaaaaa", time.Second, 1}, {"ababab", time.Second, 2}, {"ababab", 20 * time.Second, 3}, {"abcdef", time.Second, 3}, {"ababab", time.Hour, 6}} {
		list, now, reloads := "<null>", time.Unix(1e9, 0), 0
		for allowed := true; allowed && reloads < len(c.builds); now = now.Add(c.every) {
			if list, allowed = noteReload(list, c.builds[reloads:reloads+1], now); allowed {
				reloads++
			}
		}
		if reloads != c.want {
			t.Errorf("the builds %s, one each %v, reload %d times, not %d", c.builds, c.every, reloads, c.want)
		}
	}
}
