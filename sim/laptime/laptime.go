// Package laptime spells the racing game's times, which are in ticks. It has no rules in it, so a phone can use it.
package laptime

import "fmt"

// Second is the number of ticks in one.
const Second = 60

// Format spells a time in minutes, seconds and hundredths, as in 1:02.35.
func Format(ticks int) string {
	hundredths := int64(ticks) * 100 / Second
	return fmt.Sprintf("%d:%02d.%02d", hundredths/6000, hundredths/100%60, hundredths%100)
}

// Short leaves out the minutes of a time that has none, as in 2.35.
func Short(ticks int) string {
	if ticks >= 60*Second {
		return Format(ticks)
	}
	hundredths := ticks * 100 / Second
	return fmt.Sprintf("%d.%02d", hundredths/100, hundredths%100)
}
