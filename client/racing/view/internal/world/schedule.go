package world

import "time"

// schedule is work in small jobs, so that a page can draw and answer between them.
type schedule struct {
	// phases run in order. Each has its loops finished before the next begins.
	phases []func()
	loops  []loop
}

type loop struct {
	next, end int
	job       func(int)
}

// each leaves a loop to be run once the present phase has returned, after any that it has left already.
func (s *schedule) each(count int, job func(int)) {
	if count > 0 {
		s.loops = append(s.loops, loop{end: count, job: job})
	}
}

// work does jobs until the time is up, and reports whether all are done.
func (s *schedule) work(allowed time.Duration) bool {
	for start := time.Now(); len(s.phases)+len(s.loops) > 0; {
		if len(s.loops) == 0 {
			s.phases[0]()
			s.phases = s.phases[1:]
		} else {
			l := &s.loops[0]
			l.job(l.next)
			if l.next++; l.next == l.end {
				s.loops = s.loops[1:]
			}
		}
		if time.Since(start) >= allowed {
			return false
		}
	}
	return true
}
