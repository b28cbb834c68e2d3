package schema

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// readTag notes a field's tag in f, and returns cleared or scratch if it leaves the field out.
func (d *deriver) readTag(f *field, member reflect.StructField) (handling role, _ error) {
	since, until := 1, d.Newest
	for option := range strings.SplitSeq(member.Tag.Get("retick"), ",") {
		name, value, hasValue := strings.Cut(strings.TrimSpace(option), "=")
		switch name {
		case "":
		case "-":
			handling = cleared
		case "scratch":
			handling = scratch
		case "since", "until":
			revision, err := strconv.Atoi(value)
			if err != nil || revision < 1 || revision > d.Newest {
				return inline, fmt.Errorf("tag %q must name a revision from 1 to %d", option, d.Newest)
			}
			if name == "until" && d.Input {
				return inline, fmt.Errorf("tag %q is for a state; a field of an input keeps its place, so just stop reading it", option)
			}
			if name == "since" {
				since = revision
			} else {
				until = revision
			}
			if since > until {
				return inline, fmt.Errorf("tags since=%d and until=%d leave it in no revision", since, until)
			}
			f.absent = f.absent || d.Revision < since || d.Revision > until
		case "was": // The state may hold a struct of the setup, and goes by no names.
		case "delta":
			f.delta = true
		case "press":
			f.press = ^uint64(0)
			if hasValue {
				mask, err := strconv.ParseUint(value, 0, 64)
				if err != nil {
					return inline, fmt.Errorf("tag %q must give a mask of bits, such as press=0x03", option)
				}
				f.press = mask
			}
		default:
			return inline, fmt.Errorf("unknown tag %q; there are -, scratch, since=N, until=N, was=NAME, delta, press and press=MASK", option)
		}
		if handling != inline && d.Input {
			return inline, fmt.Errorf("tag %q is for a state; every field of an input is sent", option)
		}
	}
	return handling, nil
}
