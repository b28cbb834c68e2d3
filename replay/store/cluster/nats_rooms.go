package cluster

import (
	"context"
	"io"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/retick/retick/replay/store/cluster/internal/shared"
)

const (
	// headerRoom is left in each message for its headers.
	headerRoom = 1 << 10

	writerHeader = "Retick-Writer"
	firstHeader  = "Retick-First"
	lastHeader   = "Retick-Last"
)

func (b *backend) subject(code, name string) string {
	return b.options.Name + ".rooms." + code + "." + name
}

func messageOf(subject string, header nats.Header, data []byte, sequence uint64) shared.Message {
	return shared.Message{
		Name: subject[strings.LastIndexByte(subject, '.')+1:], Data: data, Sequence: sequence,
		Writer: header.Get(writerHeader), First: header.Get(firstHeader) != "", Last: shared.Mode(header.Get(lastHeader)),
	}
}

func (b *backend) MaxData() int { return max(int(b.conn.MaxPayload())-headerRoom, headerRoom) }

func (b *backend) Add(ctx context.Context, code string, m shared.Message, after uint64) (uint64, error) {
	message := &nats.Msg{Subject: b.subject(code, m.Name), Data: m.Data, Header: nats.Header{writerHeader: {m.Writer}}}
	if m.First {
		message.Header.Set(firstHeader, "1")
	}
	if m.Last != "" {
		message.Header.Set(lastHeader, string(m.Last))
	}
	if m.Alone {
		message.Header.Set(jetstream.MsgRollup, jetstream.MsgRollupSubject)
	}
	ack, err := b.js.PublishMsg(ctx, message, jetstream.WithExpectLastSequenceForSubject(after, b.subject(code, shared.AnyName)))
	if err != nil {
		return 0, b.explain(err)
	}
	return ack.Sequence, nil
}

func (b *backend) Last(ctx context.Context, code, name string) (shared.Message, error) {
	last, err := b.files.GetLastMsgForSubject(ctx, b.subject(code, name))
	if err != nil {
		return shared.Message{}, b.explain(err)
	}
	return messageOf(last.Subject, last.Header, last.Data, last.Sequence), nil
}

func (b *backend) Messages(ctx context.Context, code, name string) ([]shared.Message, error) {
	// The leader says where the file ends, since the consumer may be on a replica that is behind.
	last, err := b.Last(ctx, code, name)
	if err != nil || last.First && last.Last == shared.Replace {
		return []shared.Message{last}, err
	}
	messages, err := readSubject(ctx, b.files, b.subject(code, name), 1, last.Sequence)
	return messages, b.explain(err)
}

// readSubject returns the messages with sequences from first to end, which must be one of the subject's.
func readSubject(ctx context.Context, stream jetstream.Stream, subject string, first, end uint64) (read []shared.Message, err error) {
	consumer, err := stream.CreateConsumer(ctx, jetstream.ConsumerConfig{
		DeliverPolicy: jetstream.DeliverByStartSequencePolicy, OptStartSeq: first,
		FilterSubject: subject, AckPolicy: jetstream.AckNonePolicy, MemoryStorage: true, Replicas: 1, InactiveThreshold: switchTime,
	})
	if err != nil {
		return nil, err
	}
	messages, err := consumer.Messages(jetstream.PullExpiry(time.Minute))
	if err != nil {
		return nil, err
	}
	defer messages.Stop()
	for len(read) == 0 || read[len(read)-1].Sequence < end {
		message, err := messages.Next(jetstream.NextContext(ctx))
		if err != nil {
			return nil, err
		}
		meta, err := message.Metadata()
		if err != nil || meta.Sequence.Consumer != uint64(len(read)+1) {
			return nil, io.ErrUnexpectedEOF
		}
		read = append(read, messageOf(subject, message.Headers(), message.Data(), meta.Sequence.Stream))
	}
	return read, nil
}

func (b *backend) Names(ctx context.Context, code string) ([]string, error) {
	return b.subjectsUnder(ctx, b.bucket("journals"), b.subject(code, ""))
}

func (b *backend) Purge(ctx context.Context, code, name string, below uint64) error {
	return b.explain(b.files.Purge(ctx, jetstream.WithPurgeSubject(b.subject(code, name)), jetstream.WithPurgeSequence(below)))
}
