package schema

import (
	"fmt"
	"unsafe"
)

// Hook is a type's own save and load. Load is given a zero value.
type Hook struct {
	Save func(value unsafe.Pointer, dst []byte) ([]byte, error)
	Load func(value unsafe.Pointer, data []byte) error
}

// save returns the bytes of a hooked value, which last until the next call.
func (t *tracer) save(n *node, value unsafe.Pointer) []byte {
	var saved []byte
	err := guarded(func() (err error) {
		saved, err = n.hook.Save(value, t.saved[:0])
		return err
	})
	if err != nil {
		t.fail(value, "its save failed: "+err.Error())
	}
	// A save may return memory of its own, which the next must not append to.
	t.saved = append(t.saved[:0], saved...)
	return t.saved
}

func (n *node) load(value unsafe.Pointer, data []byte) error {
	n.zero(value)
	if err := guarded(func() error { return n.hook.Load(value, data[:len(data):len(data)]) }); err != nil {
		return fmt.Errorf("the load of a %s failed: %w", n.typ, err)
	}
	return nil
}

func guarded(call func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v", value)
		}
	}()
	return call()
}
