package schema

import (
	"fmt"
	"reflect"
	"strings"
	"time"
)

// refusal says what is wrong with a type and what to use, or nothing if it is allowed.
func (d *deriver) refusal(typ reflect.Type) string {
	switch kind := typ.Kind(); {
	case d.Input:
		return inputRefusal(kind)
	case kind == reflect.Uintptr:
		return "an address differs between machines; use uint32 or uint64"
	case kind == reflect.UnsafePointer:
		return "nothing says what it points at; use a typed pointer"
	case kind == reflect.Chan:
		return "a channel cannot be saved; use a slice as a queue"
	case typ == reflect.TypeFor[strings.Builder]():
		return "its strings share its bytes, which a load overwrites; use a []byte"
	case typ == reflect.TypeFor[time.Time]():
		return "it points at the machine's time zone; count ticks, or keep it in UTC and give the game " + savedBy(typ, "Binary")
	case typ.PkgPath() == "math/big" && (typ.Name() == "Int" || typ.Name() == "Rat"):
		return "its words are shorter on a 32-bit build; give the game " + savedBy(typ, "Text")
	case typ.PkgPath() == "math/big" && typ.Name() == "Word":
		return "it is shorter on a 32-bit build; use a float64, a big.Int or a big.Rat"
	}
	return ""
}

// savedBy spells the option that saves a type by its own methods.
func savedBy(typ reflect.Type, form string) string {
	return fmt.Sprintf("core.SavedBy((*%[1]s).Append%[2]s, (*%[1]s).Unmarshal%[2]s)", typ, form)
}

func inputRefusal(kind reflect.Kind) string {
	switch {
	case kind == reflect.Int || kind == reflect.Uint || kind == reflect.Uintptr:
		return "an input's numbers have the same size on every build; use a sized one, such as int16"
	case kind >= reflect.Float32 && kind <= reflect.Complex128:
		return "a float is rarely guessed right, and may be NaN; round it to an integer, such as an int16"
	case kind >= reflect.Chan && kind != reflect.Struct:
		return "an input has a fixed size; use an array, or send a command"
	}
	return ""
}

func (d *deriver) refuse(at site, typ reflect.Type, reason string) {
	if at.field != "" && !d.Input {
		reason += fmt.Sprintf("\n\tIf the result does not depend on it, tag it `retick:\"-\"` or give the game core.LeaveOut(%q)."+
			"\n\tOr save a type that holds it by core.SavedBy.", at.field)
	}
	d.fail("%s has type %s: %s", at.path, typ, reason)
}

// checkNames finds the names of fields to leave out that are misspelt.
func (d *deriver) checkNames() {
	for _, name := range d.LeftOut {
		if !d.named[name] && d.Revision == d.Newest {
			d.fail("core.LeaveOut(%q) names no field of the state; write package.Type.field, and list the type in core.Holds if only an interface holds it", name)
		}
	}
}
