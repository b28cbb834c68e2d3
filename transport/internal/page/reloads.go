package page

import (
	"strconv"
	"strings"
	"time"
)

const (
	// A tab reloads itself no more than maxReloads times in reloadWindow, whichever builds it is given, and does not try
	// again within samePause when it has come back as the build that it was.
	maxReloads              = 3
	reloadWindow, samePause = 5 * time.Minute, 30 * time.Second
)

// noteReload adds one, from a build, to a tab's list of its recent reloads, unless the tab seems to be in a loop.
func noteReload(list, build string, now time.Time) (_ string, allowed bool) {
	var recent []string
	for entry := range strings.FieldsSeq(list) {
		from, at, _ := strings.Cut(entry, "@")
		seconds, _ := strconv.ParseInt(at, 10, 64) // Then it was long ago.
		if age := now.Sub(time.Unix(seconds, 0)); from == build && age < samePause {
			return list, false
		} else if age < reloadWindow {
			recent = append(recent, entry)
		}
	}
	return strings.Join(append(recent, build+"@"+strconv.FormatInt(now.Unix(), 10)), " "), len(recent) < maxReloads
}
