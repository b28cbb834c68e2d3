package natssim

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/replay/store/cluster/internal/shared"
)

// maxData is small, so that most writes take several messages and can be torn.
const maxData = 512

type key struct {
	table shared.Table
	name  string
}

type entry struct {
	value    string
	revision uint64
	at       time.Time
}

type object struct {
	shared.Object
	data []byte
}

// data is what the streams hold. No slice in it is changed in place.
type data struct {
	revision, sequence uint64
	entries            map[key]entry
	rooms              map[string][]shared.Message
	replays            map[string]object
	asideBytes         int64
}

func newData() *data {
	return &data{
		sequence: uint64(time.Now().UnixMicro()),
		entries:  map[key]entry{}, rooms: map[string][]shared.Message{}, replays: map[string]object{},
	}
}

func (d *data) clone() *data {
	if d == nil {
		return nil
	}
	c := *d
	c.entries, c.rooms, c.replays = maps.Clone(d.entries), maps.Clone(d.rooms), maps.Clone(d.replays)
	for code, messages := range d.rooms {
		c.rooms[code] = slices.Clip(messages)
	}
	return &c
}

func (d *data) live(k key) (entry, bool) {
	e, ok := d.entries[k]
	return e, ok && (k.table != shared.Nodes || time.Since(e.at) < shared.DefaultLease)
}

func (d *data) purge(code, name string, below uint64) {
	d.rooms[code] = slices.DeleteFunc(slices.Clone(d.rooms[code]), func(m shared.Message) bool { return isOf(m, name) && m.Sequence < below })
}

func (d *data) last(code, name string) (shared.Message, error) {
	for _, m := range slices.Backward(d.rooms[code]) {
		if isOf(m, name) {
			return m, nil
		}
	}
	return shared.Message{}, store.ErrNotFound
}

func isOf(m shared.Message, name string) bool { return name == shared.AnyName || m.Name == name }

func (d *data) replay(name string) (object, error) {
	if o, ok := d.replays[name]; ok && !o.Removed {
		return o, nil
	}
	return object{}, store.ErrNotFound
}

func (c *client) do(ctx context.Context, do func(*data) error) error {
	_, err := call(ctx, c, false, func(d *data) (struct{}, error) { return struct{}{}, do(d) })
	return err
}

func (c *client) Set(ctx context.Context, table shared.Table, name, value string) (uint64, error) {
	return call(ctx, c, false, func(d *data) (uint64, error) {
		d.revision++
		d.entries[key{table, name}] = entry{value, d.revision, time.Now()}
		return d.revision, nil
	})
}

func (c *client) Get(ctx context.Context, table shared.Table, name string) (string, error) {
	return call(ctx, c, false, func(d *data) (string, error) {
		if e, ok := d.live(key{table, name}); ok {
			return e.value, nil
		}
		return "", store.ErrNotFound
	})
}

func (c *client) Unset(ctx context.Context, table shared.Table, name string, revision uint64) error {
	return c.do(ctx, func(d *data) error {
		if revision != 0 && d.entries[key{table, name}].revision != revision {
			return shared.ErrOvertaken
		}
		delete(d.entries, key{table, name})
		return nil
	})
}

func (c *client) Entries(ctx context.Context, table shared.Table) (map[string]string, error) {
	return call(ctx, c, false, func(d *data) (map[string]string, error) {
		values := map[string]string{}
		for k := range d.entries {
			if e, ok := d.live(k); ok && k.table == table {
				values[k.name] = e.value
			}
		}
		return values, nil
	})
}

func (*client) MaxData() int { return maxData }

func (c *client) Add(ctx context.Context, code string, m shared.Message, after uint64) (uint64, error) {
	m.Data = slices.Clone(m.Data)
	return call(ctx, c, false, func(d *data) (uint64, error) {
		if last, _ := d.last(code, shared.AnyName); last.Sequence != after {
			return 0, shared.ErrOvertaken
		}
		d.sequence++
		m.Sequence = d.sequence
		if m.Alone {
			d.purge(code, m.Name, m.Sequence)
		}
		d.rooms[code] = append(d.rooms[code], m)
		return m.Sequence, nil
	})
}

func (c *client) Last(ctx context.Context, code, name string) (shared.Message, error) {
	return call(ctx, c, false, func(d *data) (shared.Message, error) { return d.last(code, name) })
}

func (c *client) Messages(ctx context.Context, code, name string) ([]shared.Message, error) {
	return call(ctx, c, false, func(d *data) ([]shared.Message, error) {
		return slices.DeleteFunc(slices.Clone(d.rooms[code]), func(m shared.Message) bool { return !isOf(m, name) }), nil
	})
}

func (c *client) Names(ctx context.Context, code string) ([]string, error) {
	return call(ctx, c, false, func(d *data) (names []string, _ error) {
		for _, m := range d.rooms[code] {
			if !slices.Contains(names, m.Name) {
				names = append(names, m.Name)
			}
		}
		return names, nil
	})
}

func (c *client) Purge(ctx context.Context, code, name string, below uint64) error {
	return c.do(ctx, func(d *data) error {
		d.purge(code, name, below)
		return nil
	})
}

func (c *client) Put(ctx context.Context, shelf shared.Shelf, name string, file []byte, stored time.Time) error {
	o := object{shared.Object{Name: name, Digest: shared.Digest(file), Stored: stored}, slices.Clone(file)}
	return c.do(ctx, func(d *data) error {
		if shelf == shared.Aside {
			d.asideBytes += int64(len(o.data))
		} else {
			d.replays[name] = o
		}
		return nil
	})
}

func (c *client) Read(ctx context.Context, name string) ([]byte, error) {
	return call(ctx, c, false, func(d *data) ([]byte, error) {
		o, err := d.replay(name)
		return slices.Clone(o.data), err
	})
}

func (c *client) Describe(ctx context.Context, name string) (shared.Object, error) {
	return call(ctx, c, false, func(d *data) (shared.Object, error) {
		if o, ok := d.replays[name]; ok {
			return o.Object, nil
		}
		return shared.Object{}, store.ErrNotFound
	})
}

func (c *client) Renew(ctx context.Context, name string) error {
	return c.do(ctx, func(d *data) error {
		o, err := d.replay(name)
		if err == nil {
			o.Stored = time.Now()
			d.replays[name] = o
		}
		return err
	})
}

func (c *client) Remove(ctx context.Context, name string) error {
	return c.do(ctx, func(d *data) error {
		d.replays[name] = object{Object: shared.Object{Name: name, Removed: true}}
		return nil
	})
}

func (c *client) List(ctx context.Context) ([]shared.Object, error) {
	return call(ctx, c, false, func(d *data) (objects []shared.Object, _ error) {
		for _, o := range d.replays {
			objects = append(objects, o.Object)
		}
		return objects, nil
	})
}

func (c *client) Used(ctx context.Context) (int64, error) {
	return call(ctx, c, false, func(d *data) (int64, error) {
		used := d.asideBytes
		for _, o := range d.replays {
			used += int64(len(o.data))
		}
		return used, nil
	})
}

func (c *client) Mend(ctx context.Context) (bool, error) {
	return call(ctx, c, true, func(d *data) (bool, error) {
		if d == nil {
			c.nats.data = newData()
		}
		return d == nil, nil
	})
}

func (*client) Close() {}

// Disk is a node's copies of replays. It outlasts the node's processes, and its zero value is empty.
type Disk struct {
	mu    sync.Mutex
	files map[string]object
}

// Put implements shared.Copies.
func (d *Disk) Put(id string, data []byte) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.files == nil {
		d.files = map[string]object{}
	}
	d.files[id] = object{shared.Object{Stored: time.Now()}, slices.Clone(data)}
	return nil
}

// Get implements shared.Copies.
func (d *Disk) Get(id string) ([]byte, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if file, ok := d.files[id]; ok {
		return slices.Clone(file.data), nil
	}
	return nil, store.ErrNotFound
}

// List implements shared.Copies.
func (d *Disk) List() (map[string]time.Time, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	stored := map[string]time.Time{}
	for id, file := range d.files {
		stored[id] = file.Stored
	}
	return stored, nil
}

// Remove implements shared.Copies.
func (d *Disk) Remove(id string) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.files, id)
	return nil
}
