package tools

import (
	"cmp"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	day = 24 * time.Hour
	// maxAgeDays is a century, well within what a Duration holds.
	maxAgeDays = 36_500
)

var leadingDays = regexp.MustCompile(`^(\d+(?:\.\d+)?)d(.*)$`)

// age is a flag for how long files are kept. A slip in it deletes them, so it takes nothing under an hour.
type age time.Duration

func (a *age) Set(text string) error {
	text = strings.TrimSpace(text)
	var days float64
	if parts := leadingDays.FindStringSubmatch(text); parts != nil {
		days, _ = strconv.ParseFloat(parts[1], 64) // Too many digits give infinity.
		text = cmp.Or(parts[2], "0")
	}
	rest, err := time.ParseDuration(text)
	switch total := days*float64(day) + float64(rest); {
	case err != nil || rest < 0:
		return errors.New("give days or hours, such as 180d or 36h")
	case total > float64(maxAgeDays*day):
		return errors.New("that is over a century; leave the flag out to keep replays for good")
	case total < float64(time.Hour):
		return errors.New("that is under an hour, and m means minutes; for six months, give 180d")
	default:
		*a = age(total)
		return nil
	}
}

func (a *age) String() string {
	if *a == 0 {
		return ""
	}
	return time.Duration(*a).String()
}

func (*age) Type() string { return "age" }
