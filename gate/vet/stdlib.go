package vet

import (
	"go/types"
	"slices"
	"strings"
)

// The standard library is not followed into. These tables say what it does.

var hazardousPackages = map[string]Kind{
	"crypto/rand":  Randomness,
	"hash/maphash": Randomness,
	"sync":         Concurrency,
	"sync/atomic":  Concurrency,
	"context":      Concurrency,
	"runtime":      Concurrency,
	"weak":         Concurrency,
	"os":           IO,
	"os/exec":      IO,
	"os/user":      IO,
	"io/ioutil":    IO,
	"flag":         IO,
	"log":          IO,
	"log/slog":     IO,
	"net":          IO,
	"net/http":     IO,
	"database/sql": IO,
	"syscall":      IO,
	"syscall/js":   IO,
	"math/cmplx":   Math,
}

var hazardousNames = map[Kind][]string{
	Clock: {
		"time.Now", "time.Since", "time.Until", "time.Sleep", "time.After", "time.AfterFunc",
		"time.Tick", "time.NewTimer", "time.NewTicker", "time.Local",
	},
	TimeZone: {"time.Unix", "time.UnixMilli", "time.UnixMicro", "time.Time.Local"},
	MapOrder: {
		"maps.All", "maps.Keys", "maps.Values", "reflect.Value.MapKeys", "reflect.Value.MapRange", "reflect.Value.Seq", "reflect.Value.Seq2",
	},
	IO: {
		"fmt.Print", "fmt.Printf", "fmt.Println", "fmt.Scan", "fmt.Scanf", "fmt.Scanln",
		"path/filepath.Abs", "path/filepath.Glob", "path/filepath.Walk", "path/filepath.WalkDir",
		"time.LoadLocation", "runtime.GOOS", "runtime.GOARCH",
	},
	UnstableSort: {"sort.Slice", "sort.Sort", "slices.SortFunc", "slices.SortedFunc"},
	WordSize: {
		"math.MaxInt", "math.MinInt", "math.MaxUint", "strconv.IntSize", "math/bits.UintSize",
		"math/bits.LeadingZeros", "math/bits.Reverse", "math/bits.ReverseBytes", "math/bits.RotateLeft",
		"math/bits.Add", "math/bits.Sub", "math/bits.Mul", "math/bits.Div",
	},
	MemoryLayout: {
		"encoding/binary.NativeEndian", "unsafe.Pointer", "unsafe.Add", "unsafe.Sizeof", "unsafe.Offsetof", "unsafe.Alignof",
		"reflect.Value.UnsafePointer",
	},
	Address: {"reflect.Value.Pointer", "reflect.Value.UnsafeAddr"},
	// These call math.Exp or math.Log.
	Math: {
		"math/rand.Rand.NormFloat64", "math/rand.Rand.ExpFloat64", "math/rand.NewZipf",
		"math/rand/v2.Rand.NormFloat64", "math/rand/v2.Rand.ExpFloat64", "math/rand/v2.NewZipf",
	},
}

// exactMath holds the functions of package math whose results IEEE 754 fixes.
var exactMath = []string{
	"Abs", "Ceil", "Copysign", "Float32bits", "Float32frombits", "Float64bits", "Float64frombits",
	"Floor", "Inf", "IsInf", "IsNaN", "Max", "Min", "Round", "RoundToEven", "Signbit", "Sqrt", "Trunc",
	"Dim", "FMA", "Frexp", "Ilogb", "Logb", "Mod", "Modf", "NaN", "Nextafter", "Nextafter32",
}

// unfusedMath holds those that were measured to agree on every target when nothing is fused. The others lead to the
// assembly of Exp, Exp2, Log or Hypot.
var unfusedMath = []string{
	"Sin", "Cos", "Sincos", "Tan", "Asin", "Acos", "Atan", "Atan2", "Atanh", "Cbrt", "Expm1", "Log1p", "Log2",
	"Erfinv", "Erfcinv", "J0", "J1", "Ldexp", "Pow10", "Remainder",
}

// portableMath holds those that core/portable replaces.
var portableMath = []string{
	"Exp", "Exp2", "Pow", "Log", "Log10", "Hypot", "Sinh", "Cosh", "Tanh", "Asinh", "Acosh", "Erf", "Erfc", "Gamma", "Lgamma",
}

// mutators write through their first argument.
var mutators = []string{
	"slices.Sort", "slices.SortFunc", "slices.SortStableFunc", "slices.Reverse", "slices.Insert", "slices.Replace",
	"slices.Delete", "slices.DeleteFunc", "slices.Compact", "slices.CompactFunc",
	"sort.Sort", "sort.Stable", "sort.Slice", "sort.SliceStable", "sort.Ints", "sort.Strings",
	"maps.Copy", "maps.Insert", "maps.DeleteFunc",
	"container/heap.Init", "container/heap.Push", "container/heap.Pop", "container/heap.Remove", "container/heap.Fix",
	"fmt.Fprint", "fmt.Fprintf", "fmt.Fprintln", "io.WriteString", "encoding/binary.Write", "math/rand.New", "math/rand/v2.New",
}

// statefulTypes change as their methods are called.
var statefulTypes = []string{
	"math/rand.Rand.", "math/rand/v2.Rand.", "math/rand/v2.PCG.", "math/rand/v2.ChaCha8.",
	"bytes.Buffer.", "bytes.Reader.", "strings.Builder.", "strings.Reader.", "container/list.List.",
	"io.Reader.", "io.Writer.", "math/rand.Source.", "math/rand/v2.Source.",
}

// qualifiedName gives a name such as "time.Now" or "math/rand.Rand.Intn".
func qualifiedName(obj types.Object) string {
	if fn, ok := obj.(*types.Func); ok && fn.Signature().Recv() != nil {
		if named := namedOf(fn.Signature().Recv().Type()); named != nil {
			return obj.Pkg().Path() + "." + named.Obj().Name() + "." + obj.Name()
		}
	}
	return obj.Pkg().Path() + "." + obj.Name()
}

// stdlibHazard returns what is wrong with using obj, or "".
func stdlibHazard(obj types.Object) Kind {
	name := qualifiedName(obj)
	for kind, names := range hazardousNames {
		if slices.Contains(names, name) {
			return kind
		}
	}
	path := obj.Pkg().Path()
	switch obj := obj.(type) {
	case *types.Var:
		if isPackageVar(obj) && hazardousPackages[path] != "" && !strings.HasPrefix(obj.Name(), "Err") {
			return hazardousPackages[path]
		}
	case *types.Func:
		switch path {
		case "math":
			if !slices.Contains(exactMath, obj.Name()) {
				return Math
			}
		case "math/rand", "math/rand/v2":
			if obj.Signature().Recv() == nil && !strings.HasPrefix(obj.Name(), "New") {
				return Randomness
			}
		}
		return hazardousPackages[path]
	}
	return ""
}

// stdlibWrites reports whether fn writes through the given parameter.
func stdlibWrites(fn *types.Func, parameter int) bool {
	name := qualifiedName(fn)
	if parameter == receiver {
		return slices.ContainsFunc(statefulTypes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
	}
	putsBytes := fn.Pkg().Path() == "encoding/binary" && strings.HasPrefix(fn.Name(), "Put")
	return parameter == 0 && (putsBytes || slices.Contains(mutators, name))
}
