package cluster

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/retick/retick/replay/store"
)

const (
	// fenceName cannot be a file's name.
	fenceName = "_fence"
	// headerRoom is left in each message for its headers.
	headerRoom = 1 << 10

	// writerHeader is the lease's token and a count of its messages.
	writerHeader = "Retick-Writer"
	// A write too large for one message takes several. firstHeader is on the
	// first, and lastHeader, which says "append" or "replace", on the last.
	firstHeader = "Retick-First"
	lastHeader  = "Retick-Last"
)

type lease struct {
	store       *Store
	code, token string
	// revision is that of the room's key, and sequence that of its last message.
	revision, sequence uint64
	sent               int
}

func (l *lease) subject(name string) string {
	return l.store.options.Name + ".rooms." + l.code + "." + name
}

// publish adds a message unless somebody else has added one to the room since this lease's last.
func (l *lease) publish(ctx context.Context, message *nats.Msg) error {
	l.sent++
	writer := l.token + "." + strconv.Itoa(l.sent)
	message.Header.Set(writerHeader, writer)
	for {
		ack, err := persist(ctx, answerTimeout, func(ctx context.Context) (*jetstream.PubAck, error) {
			return l.store.js.PublishMsg(ctx, message, jetstream.WithExpectLastSequenceForSubject(l.sequence, l.subject(">")))
		})
		switch {
		case err == nil:
			l.sequence = ack.Sequence
			return nil
		case !overtaken(err):
			return explain(err)
		}
		// The newer message may be one of ours whose acknowledgement never came.
		last, err := l.last(ctx)
		if err != nil {
			return err
		}
		l.sequence = last.Sequence
		if last.Header.Get(writerHeader) == writer {
			return nil
		}
	}
}

// last returns the room's last message if this lease wrote it, and ErrLeaseLost if not.
func (l *lease) last(ctx context.Context) (*jetstream.RawStreamMsg, error) {
	last, err := persist(ctx, answerTimeout, func(ctx context.Context) (*jetstream.RawStreamMsg, error) {
		return l.store.files.GetLastMsgForSubject(ctx, l.subject(">"))
	})
	if errors.Is(err, jetstream.ErrMsgNotFound) || err == nil && !strings.HasPrefix(last.Header.Get(writerHeader), l.token) {
		return nil, store.ErrLeaseLost
	}
	return last, err
}

// fence proves the lease, and leaves a last message that no purge of a file removes.
func (l *lease) fence(ctx context.Context) error {
	message := nats.NewMsg(l.subject(fenceName))
	message.Header.Set(jetstream.MsgRollup, jetstream.MsgRollupSubject)
	return l.publish(ctx, message)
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
	_, err := l.last(ctx)
	return err
}

func (l *lease) Append(ctx context.Context, name string, data []byte) error {
	return l.write(ctx, name, data, "append")
}

func (l *lease) Replace(ctx context.Context, name string, data []byte) error {
	return l.write(ctx, name, data, "replace")
}

func (l *lease) write(ctx context.Context, name string, data []byte, mode string) error {
	if err := errors.Join(l.checkHeld(), store.CheckName(name)); err != nil {
		return err
	}
	size := max(int(l.store.conn.MaxPayload())-headerRoom, headerRoom)
	for first := true; first || len(data) > 0; first = false {
		message := nats.NewMsg(l.subject(name))
		message.Data = data[:min(size, len(data))]
		data = data[len(message.Data):]
		if first {
			message.Header.Set(firstHeader, "1")
		}
		if len(data) == 0 {
			message.Header.Set(lastHeader, mode)
			if first && mode == "replace" {
				message.Header.Set(jetstream.MsgRollup, jetstream.MsgRollupSubject)
			}
		}
		if err := l.publish(ctx, message); err != nil {
			return err
		}
	}
	return nil
}

func (l *lease) Read(ctx context.Context, name string) ([]byte, error) {
	if err := store.CheckName(name); err != nil {
		return nil, err
	}
	consumer, err := persist(ctx, answerTimeout, func(ctx context.Context) (jetstream.Consumer, error) {
		return l.store.files.CreateConsumer(ctx, jetstream.ConsumerConfig{
			FilterSubject: l.subject(name), AckPolicy: jetstream.AckNonePolicy,
			MemoryStorage: true, Replicas: 1, InactiveThreshold: time.Minute,
		})
	})
	if err != nil {
		return nil, explain(err)
	}
	info := consumer.CachedInfo()
	defer func() {
		ctx, cancel := context.WithTimeout(ctx, answerTimeout)
		defer cancel()
		_ = l.store.files.DeleteConsumer(ctx, info.Name) // It would expire anyway.
	}()
	messages, err := consumer.Messages()
	if err != nil {
		return nil, err
	}
	defer messages.Stop()

	var file, write []byte
	found := false
	for i := range info.NumPending {
		message, err := messages.Next(jetstream.NextContext(ctx))
		if err != nil {
			return nil, err
		}
		if meta, err := message.Metadata(); err != nil || meta.Sequence.Consumer != i+1 {
			return nil, errors.New("part of the file was lost on its way from NATS")
		}
		if message.Headers().Get(firstHeader) != "" {
			write = write[:0]
		}
		write = append(write, message.Data()...)
		switch message.Headers().Get(lastHeader) {
		case "append":
			file, found = append(file, write...), true
		case "replace":
			file, found = append(file[:0], write...), true
		}
	}
	if !found {
		return nil, store.ErrNotFound
	}
	return file, nil
}

// moveOut proves the lease, lets keep store a copy, and removes what the
// subject held up to the proof. A later holder's messages are beyond its reach.
func (l *lease) moveOut(ctx context.Context, name string, keep func() error) error {
	if err := l.checkHeld(); err != nil {
		return err
	}
	if err := l.fence(ctx); err != nil {
		return err
	}
	if err := keep(); err != nil {
		return err
	}
	return l.purge(ctx, name, l.sequence)
}

func (l *lease) purge(ctx context.Context, name string, below uint64) error {
	_, err := persist(ctx, answerTimeout, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, l.store.files.Purge(ctx, jetstream.WithPurgeSubject(l.subject(name)), jetstream.WithPurgeSequence(below))
	})
	return err
}

func (l *lease) SetAside(ctx context.Context, name string) error {
	return l.moveOut(ctx, name, func() error {
		data, err := l.Read(ctx, name)
		if err == nil {
			_, err = l.store.aside.PutBytes(ctx, store.AsideName(l.code, name), data)
		}
		return err
	})
}

func (l *lease) Publish(ctx context.Context, id string, data []byte) error {
	return l.moveOut(ctx, id, func() error { return l.store.PutReplay(ctx, id, data) })
}

func (l *lease) Delete(ctx context.Context) error {
	defer l.Release()
	files, err := l.store.stream(ctx, l.store.options.Name+"-journals")
	if err != nil {
		return err
	}
	info, err := files.Info(ctx, jetstream.WithSubjectFilter(l.subject("*")))
	if err != nil {
		return err
	}
	for subject := range info.State.Subjects {
		if name := strings.TrimPrefix(subject, l.subject("")); name != fenceName && name != store.Record && name != store.Notes {
			if err := l.SetAside(ctx, name); err != nil && !errors.Is(err, store.ErrNotFound) {
				return err
			}
		}
	}
	if err := l.moveOut(ctx, ">", func() error { return nil }); err != nil {
		return err
	}
	if err := l.purge(ctx, fenceName, l.sequence+1); err != nil {
		return err
	}
	return l.store.rooms.Purge(ctx, l.code, jetstream.LastRevision(l.revision), jetstream.PurgeTTL(time.Second))
}

func (l *lease) Release() {
	l.store.mu.Lock()
	defer l.store.mu.Unlock()
	if l.store.held[l.code] == l {
		delete(l.store.held, l.code)
	}
}
