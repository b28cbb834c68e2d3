package shared

import "context"

// nobody is a holder that never has a heartbeat.
const nobody = "nobody"

// Yield lets any server claim the room at once. The server looks for this method in a lease.
func (l *lease) Yield(ctx context.Context) error {
	if err := l.Check(ctx); err != nil {
		return err
	}
	if _, err := l.store.set(ctx, Rooms, l.code, nobody); err != nil {
		return err
	}
	return l.add(ctx, Message{Name: fenceName, Alone: true, Data: []byte(nobody + " ")})
}
