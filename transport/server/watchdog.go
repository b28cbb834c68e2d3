package server

import (
	"context"
	"fmt"
	"log/slog"
	"runtime"
	"runtime/debug"
	runtimemetrics "runtime/metrics"
	"runtime/pprof"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/retick/retick/core"
)

const (
	// lookEvery lets the watchdog see a stack run away well before it overflows, which takes half a second or more.
	lookEvery = 20 * time.Millisecond
	// runawayBytes is how far memory must grow during one call for that call to be suspected.
	runawayBytes = 32 << 20
	// maxStuck is how many goroutines may be lost to calls that never return before the server asks to be restarted.
	maxStuck = 3
)

// watchdog looks at the goroutines that run the game's code. Go can neither stop such code nor recover from its
// fatal errors, so all that it does is to tell whoever waits for the goroutine.
type watchdog struct {
	mu      sync.Mutex
	watches map[*watch]bool
	looking bool

	stuck    atomic.Int32
	overrun  chan struct{}
	overflow sync.Once
}

// watch is one goroutine's calls into the game.
type watch struct {
	// calls is odd during a call. The watchdog gives a call up by moving it on.
	calls atomic.Uint64
	// current belongs to the goroutine.
	current uint64

	patience time.Duration
	givenUp  chan struct{}
	runaway  atomic.Bool
	changed  chan struct{}

	// seen is the call that the watchdog last saw, and memory what was in use when it first did. It counts looks and
	// not time, so that a process which was frozen blames no call.
	seen, memory uint64
	looks        int
}

func (w *watch) enter() { w.current = w.calls.Add(1) }

// leave ends the goroutine if the call was given up, since whatever it served has been closed.
func (w *watch) leave() {
	if !w.calls.CompareAndSwap(w.current, w.current+1) {
		runtime.Goexit()
	}
}

func (w *watch) setRunaway(runaway bool) {
	if w.runaway.Swap(runaway) != runaway {
		select {
		case w.changed <- struct{}{}:
		default:
		}
	}
}

// supervise runs work on a goroutine of its own, and returns when that ends, panics (a *core.PanicError) or has spent
// patience in one call (a *faultError). It tells suspect when a call seems about to crash the process, and again if
// it then did not.
func (s *Server) supervise(patience time.Duration, suspect func(bool), work func(*watch)) error {
	w := &watch{patience: patience, givenUp: make(chan struct{}), changed: make(chan struct{}, 1)}
	s.watchdog.add(w)
	defer s.watchdog.remove(w)
	label, done := fmt.Sprintf("%p", w), make(chan error, 1)
	go pprof.Do(context.Background(), pprof.Labels("watch", label), func(context.Context) {
		defer func() {
			if value := recover(); value != nil {
				done <- &core.PanicError{Value: fmt.Sprint(value), Stack: debug.Stack()}
			}
			close(done)
		}()
		work(w)
	})
	suspected := false
	follow := func(runaway bool) {
		if runaway != suspected {
			suspected = runaway
			suspect(runaway)
		}
	}
	for {
		select {
		case <-w.changed:
			follow(w.runaway.Load())
		case err := <-done:
			select {
			case <-w.givenUp:
				return stuckAfter(patience, "")
			default:
				follow(false)
				return err
			}
		case <-w.givenUp:
			s.countStuck(done)
			return stuckAfter(patience, labelledStacks(label))
		}
	}
}

func (s *Server) countStuck(done <-chan error) {
	d := &s.watchdog
	if d.stuck.Add(1) >= maxStuck {
		d.overflow.Do(func() {
			s.logLater(slog.LevelError, "the server needs a restart: calls into the game that never return are using up its cores", "calls", maxStuck)
			close(d.overrun)
		})
	}
	go func() {
		<-done //nolint:errcheck // The room or the request has ended already.
		d.stuck.Add(-1)
	}()
}

// Stuck is closed once three calls into the game's code are running that have been given up. Only a new process gets
// their cores back, so from then on /healthz and /readyz fail. The server goes on serving until it is stopped.
func (s *Server) Stuck() <-chan struct{} { return s.watchdog.overrun }

// labelledStacks uses a profile because runtime.Stack would stop every room while it walked every goroutine.
func labelledStacks(label string) string {
	var profile, found strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&profile, 1) // Writes to memory do not fail.
	for stack := range strings.SplitSeq(profile.String(), "\n\n") {
		if _, frames, ok := strings.Cut(stack, `"`+label+"\"}\n"); ok {
			found.WriteString(frames + "\n")
		}
	}
	return found.String()
}

func (d *watchdog) add(w *watch) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.watches[w] = true
	if !d.looking {
		d.looking = true
		go func() {
			for d.look() {
				time.Sleep(lookEvery)
			}
		}()
	}
}

func (d *watchdog) remove(w *watch) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.watches, w)
}

// look reports whether there is still anything to look at.
func (d *watchdog) look() bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	var oldest *watch
	var memory uint64
	for w := range d.watches {
		call := w.calls.Load()
		if call != w.seen {
			w.seen, w.looks = call, 0
			w.setRunaway(false)
		}
		if call%2 == 0 {
			continue
		}
		if memory == 0 {
			memory = memoryInUse()
		}
		if w.looks == 0 {
			w.memory = memory
		}
		if time.Duration(w.looks)*lookEvery >= w.patience && w.calls.CompareAndSwap(call, call+1) {
			close(w.givenUp)
			delete(d.watches, w)
		} else if w.looks++; oldest == nil || w.looks > oldest.looks {
			oldest = w
		}
	}
	// Calls that began later may only be waiting for the garbage collector.
	if oldest != nil && memory > oldest.memory+runawayBytes {
		oldest.setRunaway(true)
	}
	d.looking = len(d.watches) > 0
	return d.looking
}

func memoryInUse() uint64 {
	samples := []runtimemetrics.Sample{{Name: "/memory/classes/heap/stacks:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}}
	runtimemetrics.Read(samples)
	return samples[0].Value.Uint64() + samples[1].Value.Uint64()
}
