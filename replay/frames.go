package replay

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/retick/retick/core"
)

// marksSize is the bytes that a row starts with: the present and the away seats, as two uint32.
const marksSize = 8

// frameShape says how a replay's frames are laid out as rows of bytes: the marks, then each seat's input.
type frameShape struct {
	seats, inputSize int
}

func (s frameShape) rowSize() int { return marksSize + s.seats*s.inputSize }

func (s frameShape) chunkTicks() int { return min(maxChunkTicks, maxChunkRowBytes/s.rowSize()) }

// frameBlock is the frames of one chunk, decoded.
type frameBlock struct {
	frameShape
	first core.Tick
	rows  []byte
	// commands are in order, and commandRows has the row of each.
	commands    []core.Command
	commandRows []int
}

func (b *frameBlock) count() int { return len(b.rows) / b.rowSize() }

func (b *frameBlock) reset(first core.Tick) {
	b.first, b.rows, b.commands, b.commandRows = first, b.rows[:0], b.commands[:0], b.commandRows[:0]
}

// add appends a frame. It keeps the bytes of its commands, which never change.
func (b *frameBlock) add(frame *core.PackedFrame) {
	for _, command := range frame.Commands {
		b.commands, b.commandRows = append(b.commands, command), append(b.commandRows, b.count())
	}
	b.rows = binary.LittleEndian.AppendUint32(b.rows, frame.Marks.Present)
	b.rows = binary.LittleEndian.AppendUint32(b.rows, frame.Marks.Away)
	b.rows = append(b.rows, frame.Inputs...)
}

// view points frame at a row.
func (b *frameBlock) view(frame *core.PackedFrame, row int) {
	size := b.rowSize()
	data := b.rows[row*size : (row+1)*size : (row+1)*size]
	frame.Marks = core.Marks{Present: binary.LittleEndian.Uint32(data), Away: binary.LittleEndian.Uint32(data[4:])}
	frame.Inputs, frame.Commands = data[marksSize:], nil
	if len(b.commands) > 0 {
		from, _ := slices.BinarySearch(b.commandRows, row)
		to, _ := slices.BinarySearch(b.commandRows, row+1)
		frame.Commands = b.commands[from:to:to]
	}
}

var (
	errBadMarks     = errors.New("a frame marks a seat twice, or one that the match does not have")
	errAbsentInput  = errors.New("a frame has an input for a seat that is not present")
	errManyCommands = fmt.Errorf("a frame has more than %d commands", maxFrameCommands)
	errBadCommand   = errors.New("a command is too long, or from a seat that the match does not have")
)

// check says why no host could have sealed a frame. Only the seats in moving can have a non-zero input.
func (s frameShape) check(frame *core.PackedFrame, moving uint32) error {
	marks, all := frame.Marks, core.AllPresent(s.seats).Present
	if marks.Present&marks.Away != 0 || (marks.Present|marks.Away)&^all != 0 {
		return errBadMarks
	}
	for absent := all & moving &^ marks.Present; absent != 0; absent &= absent - 1 {
		for _, b := range frame.Inputs[bits.TrailingZeros32(absent)*s.inputSize:][:s.inputSize] {
			if b != 0 {
				return errAbsentInput
			}
		}
	}
	if len(frame.Commands) > maxFrameCommands {
		return errManyCommands
	}
	for _, command := range frame.Commands {
		if int(command.Seat) >= s.seats || len(command.Data) > core.MaxCommandBytes {
			return errBadCommand
		}
	}
	return nil
}
