package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"github.com/retick/retick/core"
)

// logLater is for a room's goroutine, which must not wait for a log on a failing disk or a stalled pipe.
// Past waitingReports the line is dropped, and counted.
func (s *Server) logLater(level slog.Level, text string, attributes ...any) {
	select {
	case s.reports <- func() { s.log.Log(context.Background(), level, text, attributes...) }:
	default:
		s.metrics.droppedLines.Add(1)
	}
}

// writeReports lasts until the server has stopped and no line is waiting.
func (s *Server) writeReports(stopped <-chan struct{}) {
	for {
		select {
		case write := <-s.reports:
			write()
			if dropped := s.metrics.droppedLines.Swap(0); dropped > 0 {
				s.log.Error("the log was too slow, and has missed some lines", "dropped", dropped)
			}
		case <-stopped:
			if len(s.reports) == 0 {
				return
			}
		}
	}
}

func (s *Server) storeFailed(what string, err error) {
	s.metrics.storeErrors.Inc()
	s.logLater(slog.LevelError, what, "error", err)
}

// reportJob logs a fault of the game's in an upload or a preview.
func (s *Server) reportJob(what, problem, stack string, attributes ...any) {
	s.metrics.panics.Inc()
	s.logLater(slog.LevelError, what, append(attributes, "error", problem, "stack", stack)...)
}

// reminders keep a lasting trouble from filling the log. Each subject is due once an hour.
type reminders struct {
	mu    sync.Mutex
	since time.Time
	told  map[string]bool
}

func (r *reminders) due(subject string) bool {
	const mostSubjects = 16
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.told == nil || time.Since(r.since) >= time.Hour {
		r.since, r.told = time.Now(), map[string]bool{}
	}
	if r.told[subject] || len(r.told) >= mostSubjects {
		return false
	}
	r.told[subject] = true
	return true
}

func (s *Server) reportPanic(code string, value any) {
	s.report(code, &core.PanicError{Value: fmt.Sprint(value), Stack: debug.Stack()})
}

func (s *Server) report(code string, err error) {
	if fault, ok := errors.AsType[*core.PanicError](err); ok {
		s.metrics.panics.Inc()
		s.logLater(slog.LevelError, "a panic ended a room", "room", code, "error", err, "stack", string(fault.Stack))
		return
	}
	s.logLater(slog.LevelError, "trouble in a room", "room", code, "error", err)
}
