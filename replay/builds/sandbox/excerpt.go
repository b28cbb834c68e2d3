package sandbox

import "sync"

// Excerpt keeps the start of what a program writes.
type Excerpt struct {
	Limit int

	mutex sync.Mutex
	text  []byte
}

func (e *Excerpt) Write(p []byte) (int, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	e.text = append(e.text, p[:min(len(p), e.Limit-len(e.text))]...)
	return len(p), nil
}

func (e *Excerpt) String() string {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return string(e.text)
}
