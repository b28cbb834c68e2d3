// Package pickflags gives a command a flag for each of the racing game's picks.
package pickflags

import (
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/retick/retick/sim/lobby/picks"
)

// Declare adds flags that set a race, whose present values are their defaults. It leaves out those that are named.
func Declare(flags *pflag.FlagSet, race *picks.Race, except ...string) {
	for _, pick := range picks.Table {
		if slices.Contains(except, pick.Name) {
			continue
		}
		help := pick.Help
		if values := pick.Values(); len(values) > 0 {
			help += ": " + strings.Join(values, ", ")
		}
		if pick.CircuitOnly {
			help = "for circuit cars, " + help
		}
		flag := flags.VarPF(value{pick, race}, pick.Name, "", help)
		if pick.IsSwitch() {
			flag.NoOptDefVal = "true"
		}
	}
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if pick, found := picks.Named(name); found {
			name = pick.Name
		}
		return pflag.NormalizedName(name)
	})
}

type value struct {
	pick picks.Pick
	race *picks.Race
}

func (v value) String() string        { return v.pick.Get(*v.race) }
func (v value) Set(text string) error { return v.pick.Set(v.race, text) }

func (v value) Type() string {
	switch {
	case v.pick.IsSwitch():
		return "bool"
	case v.pick.Max > 0:
		return "N"
	default:
		return strings.ToUpper(v.pick.Name)
	}
}
