package schema

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"
)

// readTag notes a field's tag in f, and returns cleared or scratch if it leaves the field out.
func (d *deriver) readTag(f *field, member reflect.StructField) (handling role, _ error) {
	for option := range strings.SplitSeq(member.Tag.Get("retick"), ",") {
		name, value, hasValue := strings.Cut(strings.TrimSpace(option), "=")
		switch name {
		case "":
		case "-":
			handling = cleared
		case "scratch":
			handling = scratch
		case "since":
			since, err := strconv.Atoi(value)
			if err != nil || since < 1 || since > d.Newest {
				return inline, fmt.Errorf("tag %q must name a revision from 1 to %d", option, d.Newest)
			}
			f.absent = f.absent || since > d.Revision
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
			return inline, fmt.Errorf("unknown tag %q; there are -, scratch, since=N, delta, press and press=MASK", option)
		}
		if handling != inline && d.Input {
			return inline, fmt.Errorf("tag %q is for a state; every field of an input is sent", option)
		}
	}
	return handling, nil
}
