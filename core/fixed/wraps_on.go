//go:build fixedwraps

package fixed

import (
	"fmt"
	"os"
	"path"
	"runtime"
	"strings"
	"sync"
)

// Under -tags=fixedwraps, products wrap as they did in v0.1.0, and each line where one does is printed once. That shows
// an author where old replays need [Num.Wrap].

func listed(product Num) Num {
	if product != product.Wrap() {
		listWrap()
	}
	return product.Wrap()
}

func listedQuotient(quotient, wrappedDividend, divisor Num) Num {
	if quotient != wrappedDividend/divisor {
		listWrap()
	}
	return wrappedDividend / divisor
}

var printed sync.Map

func listWrap() {
	var callers [16]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(1, callers[:])])
	called, _ := frames.Next()
	ours := strings.TrimSuffix(called.Function, "listWrap")
	caller, _ := frames.Next()
	for strings.HasPrefix(caller.Function, ours) {
		called = caller
		caller, _ = frames.Next()
	}
	line := fmt.Sprintf("%s:%d: %s wraps", caller.File, caller.Line, path.Base(called.Function))
	if _, again := printed.LoadOrStore(line, true); !again {
		fmt.Fprintln(os.Stderr, line)
	}
}
