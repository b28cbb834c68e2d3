// Package link is what both ends of a socket agree on, natively and in a
// browser: the framing of the reliable stream, the heartbeat, and how a dial
// chooses between WebTransport and WebSocket.
//
// The stream is WebTransport's one bidirectional stream, or the bytes of a
// WebSocket's binary messages end to end. It is a run of frames:
//
//	type (1 byte) | payload length (uvarint) | payload
package link

import (
	"bytes"
	"encoding/binary"
	"strings"
	"time"

	"github.com/retick/retick/transport"
)

// FrameType says what a frame's payload is.
type FrameType byte

// The types of frame.
const (
	// Ping goes from the server after a PingInterval in which either end was quiet. It has no payload.
	Ping FrameType = iota
	// Pong answers a Ping, opens a client's stream, and is a receipt while that is busy. Because it needs no
	// timer, a hidden tab still sends it.
	Pong
	// Message holds one reliable message.
	Message
	// Datagram holds one datagram where the socket has none of its own.
	Datagram
	// Close is the last frame. It is empty, or a refusal's cause, a zero byte and its message.
	Close
)

const (
	// PingInterval is how often both ends look at the health of a connection.
	PingInterval = 500 * time.Millisecond
	// SilentIntervals is how many intervals a client hears nothing before it takes
	// the server for dead. Counting them, in place of reading a clock, keeps a
	// client that was itself stalled from blaming the server.
	SilentIntervals = 5
	// Linger is how long a closing end waits for the other to read its last frames.
	Linger = 2 * time.Second

	maxCloseBytes = 1024
	maxIdleBuffer = 16 << 10
)

// AppendFrame appends one frame to dst.
func AppendFrame(dst []byte, kind FrameType, payload []byte) []byte {
	dst = binary.AppendUvarint(append(dst, byte(kind)), uint64(len(payload)))
	return append(dst, payload...)
}

// AppendClose appends a Close frame. The reason may be nil.
func AppendClose(dst []byte, reason *transport.Refusal) []byte {
	if reason == nil {
		return AppendFrame(dst, Close, nil)
	}
	text := string(reason.Cause) + "\x00" + reason.Message
	return AppendFrame(dst, Close, []byte(text[:min(len(text), maxCloseBytes)]))
}

// CloseReason is the error that a Close frame's payload stands for.
func CloseReason(payload []byte) error {
	cause, message, found := bytes.Cut(payload, []byte{0})
	if !found {
		return transport.ErrClosed
	}
	return &transport.Refusal{Cause: transport.Cause(cause), Message: strings.ToValidUTF8(string(message), "")}
}

// Parser cuts a stream into frames, however it arrives in pieces. It holds only
// bytes that have come, never a length that was merely declared.
type Parser struct {
	// MaxMessage is the largest Message payload to accept.
	MaxMessage int
	partial    []byte
}

// Feed calls handle for each frame that piece completes, and stops at the first
// error. A payload is valid only during its call.
func (p *Parser) Feed(piece []byte, handle func(FrameType, []byte) error) error {
	rest := piece
	if len(p.partial) > 0 {
		p.partial = append(p.partial, piece...)
		rest = p.partial
	}
	whole := len(rest)
	for len(rest) > 0 {
		kind := FrameType(rest[0])
		length, size := binary.Uvarint(rest[1:])
		if size < 0 || kind > Close {
			return transport.ErrMalformed
		}
		if err := p.checkLength(kind, length); err != nil {
			return err
		}
		end := 1 + size + int(length)
		if size == 0 || end > len(rest) {
			break
		}
		if err := handle(kind, rest[1+size:end]); err != nil {
			return err
		}
		rest = rest[end:]
	}
	switch {
	case len(rest) < whole && cap(p.partial) > maxIdleBuffer:
		p.partial = append([]byte(nil), rest...)
	case len(rest) < whole || len(p.partial) == 0:
		p.partial = append(p.partial[:0], rest...)
	}
	return nil
}

// Held is the memory that the parser keeps for frames that arrive in pieces.
func (p *Parser) Held() int { return cap(p.partial) }

// MidFrame reports whether a frame has arrived in part.
func (p *Parser) MidFrame() bool { return len(p.partial) > 0 }

func (p *Parser) checkLength(kind FrameType, length uint64) error {
	limits := [...]int{Message: p.MaxMessage, Datagram: transport.MaxDatagram, Close: maxCloseBytes}
	switch {
	case length <= uint64(limits[kind]):
		return nil
	case kind == Message:
		return transport.ErrTooLarge
	default:
		return transport.ErrMalformed
	}
}
