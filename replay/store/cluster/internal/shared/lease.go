package shared

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/retick/retick/replay/store"
)

// fenceName cannot be a file's name.
const fenceName = "_fence"

// lease writes each message on condition that the room's last is the one that it wrote before. So once another
// server has added its fence, no write of this one's can land, however late it comes.
type lease struct {
	store       *Store
	code, token string
	takenAt     time.Time
	// revision is that of the room's key in the index, and sequence that of the last message.
	revision uint64
	sequence atomic.Uint64
	sent     int
}

func (l *lease) wrote(message Message) bool { return strings.HasPrefix(message.Writer, l.token) }

func (l *lease) add(ctx context.Context, message Message) error {
	return l.addAfter(ctx, message, l.sequence.Load())
}

func (l *lease) addAfter(ctx context.Context, message Message, after uint64) error {
	l.sent++
	message.Writer = l.token + "." + strconv.Itoa(l.sent)
	for {
		sequence, err := persist(ctx, func(ctx context.Context) (uint64, error) { return l.store.backend.Add(ctx, l.code, message, after) })
		if errors.Is(err, ErrOvertaken) {
			// The newer message may be one of ours whose acknowledgement never came.
			var last Message
			if last, err = l.lastSince(ctx, after); err == nil && last.Writer != message.Writer {
				after = last.Sequence
				continue
			}
			sequence = last.Sequence
		}
		if err == nil {
			l.sequence.Store(sequence)
		}
		return err
	}
}

// lastSince returns the room's last message if this lease wrote it, and ErrLeaseLost if not. So it does
// if that is older than a sequence that was acknowledged: the store has then lost writes, and the files have gaps.
func (l *lease) lastSince(ctx context.Context, sequence uint64) (Message, error) {
	last, err := l.store.last(ctx, l.code, AnyName)
	if errors.Is(err, store.ErrNotFound) || err == nil && (!l.wrote(last) || last.Sequence < sequence) {
		return last, store.ErrLeaseLost
	}
	return last, err
}

func (l *lease) fenceMessage() Message {
	return Message{Name: fenceName, Alone: true, Data: []byte(l.store.id + " " + l.store.options.Node)}
}

func (l *lease) checkHeld() error {
	l.store.mu.Lock()
	defer l.store.mu.Unlock()
	if l.store.held[l.code] != l {
		return store.ErrLeaseLost
	}
	return nil
}

func (l *lease) Check(ctx context.Context) error {
	if err := l.checkHeld(); err != nil {
		return err
	}
	_, err := l.lastSince(ctx, l.sequence.Load())
	return err
}

func (l *lease) Append(ctx context.Context, name string, data []byte) error {
	return l.write(ctx, name, data, Append)
}

func (l *lease) Replace(ctx context.Context, name string, data []byte) error {
	return l.write(ctx, name, data, Replace)
}

func (l *lease) write(ctx context.Context, name string, data []byte, mode Mode) error {
	if err := errors.Join(l.checkHeld(), store.CheckName(name)); err != nil {
		return err
	}
	if mode == Replace && len(data) == 0 {
		return l.moveOut(ctx, name, nil)
	}
	var began uint64
	for first := true; first || len(data) > 0; first = false {
		message := Message{Name: name, First: first, Data: data[:min(l.store.backend.MaxData(), len(data))]}
		if data = data[len(message.Data):]; len(data) == 0 {
			message.Last, message.Alone = mode, first && mode == Replace
		}
		if err := l.add(ctx, message); err != nil {
			return err
		}
		if first {
			began = l.sequence.Load()
		} else if message.Last == Replace {
			return l.purge(ctx, name, began)
		}
	}
	return nil
}

func (l *lease) Read(ctx context.Context, name string) ([]byte, error) {
	if err := store.CheckName(name); err != nil {
		return nil, err
	}
	messages, err := PersistAtLength(ctx, func(ctx context.Context) ([]Message, error) { return l.store.backend.Messages(ctx, l.code, name) })
	if err != nil {
		return nil, err
	}
	var file, write []byte
	found := false
	for _, message := range messages {
		if message.First {
			write = write[:0]
		}
		write = append(write, message.Data...)
		switch message.Last {
		case Append:
			file, found = append(file, write...), true
		case Replace:
			file, found = append(file[:0], write...), true
		}
	}
	if !found {
		return nil, store.ErrNotFound
	}
	return file, nil
}

// moveOut proves the lease with a fence, lets keep store a copy, and removes what the
// file held up to the fence. A later holder's messages are beyond its reach.
func (l *lease) moveOut(ctx context.Context, name string, keep func() error) error {
	if err := l.checkHeld(); err != nil {
		return err
	}
	if err := l.add(ctx, l.fenceMessage()); err != nil {
		return err
	}
	if keep != nil {
		if err := keep(); err != nil {
			return err
		}
	}
	return l.purge(ctx, name, l.sequence.Load())
}

func (l *lease) purge(ctx context.Context, name string, below uint64) error {
	return insist(ctx, func(ctx context.Context) error { return l.store.backend.Purge(ctx, l.code, name, below) })
}

func (l *lease) SetAside(ctx context.Context, name string) error {
	if err := store.CheckName(name); err != nil {
		return err
	}
	return l.moveOut(ctx, name, func() error {
		data, err := l.Read(ctx, name)
		if err != nil {
			return err
		}
		return l.store.put(ctx, Aside, store.AsideName(l.code, name), data, time.Now())
	})
}

func (l *lease) Publish(ctx context.Context, id string, data []byte) error {
	if err := store.CheckName(id); err != nil {
		return err
	}
	return l.moveOut(ctx, id, func() error { return l.store.PutReplay(ctx, id, data) })
}

// Delete keeps the lease if it fails, so that it can be tried again before anybody brings the room back.
func (l *lease) Delete(ctx context.Context) error {
	names, err := persist(ctx, func(ctx context.Context) ([]string, error) { return l.store.backend.Names(ctx, l.code) })
	if err != nil {
		return err
	}
	for _, name := range names {
		if name != fenceName && name != store.Record && name != store.Notes {
			if err := l.SetAside(ctx, name); err != nil && !errors.Is(err, store.ErrNotFound) {
				return err
			}
		}
	}
	if err := l.moveOut(ctx, AnyName, nil); err != nil {
		return err
	}
	if err := l.purge(ctx, fenceName, l.sequence.Load()+1); err != nil {
		return err
	}
	l.Release()
	err = insist(ctx, func(ctx context.Context) error { return l.store.backend.Unset(ctx, Rooms, l.code, l.revision) })
	if errors.Is(err, ErrOvertaken) {
		return nil // The sweep clears an entry that has no room.
	}
	return err
}

func (l *lease) Release() {
	l.store.mu.Lock()
	defer l.store.mu.Unlock()
	if l.store.held[l.code] == l {
		delete(l.store.held, l.code)
	}
}
