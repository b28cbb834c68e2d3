package track

import (
	"bytes"
	"compress/flate"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/retick/retick/core/fixed"
)

// A file is the magic, a version byte, the deflated body that [codec.track] lays
// out, and a little-endian CRC-32 of all that.
const (
	magic      = "RTRK"
	headerSize = len(magic) + 1
)

// FormatVersion is the version of the file that Encode writes and Decode reads.
const FormatVersion = 1

// Extension is the usual ending of a compiled track's file name.
const Extension = ".rtrack"

// IsCompiled reports whether data begins as a compiled track does.
func IsCompiled(data []byte) bool { return bytes.HasPrefix(data, []byte(magic)) }

// Encode returns the file for a track. It rounds lengths to a millimetre or
// better, and checks nothing: [Decode] does.
func Encode(t *Track) []byte {
	var c codec
	c.track(t)
	file := bytes.NewBuffer(append([]byte(magic), FormatVersion))
	// The level is valid and a buffer takes every write, so nothing here fails.
	deflater, _ := flate.NewWriter(file, flate.BestCompression)
	_, _ = deflater.Write(c.data)
	_ = deflater.Close()
	return binary.LittleEndian.AppendUint32(file.Bytes(), crc32.ChecksumIEEE(file.Bytes()))
}

// Decode reads a compiled track from untrusted bytes. On the track that it
// returns, no method can index out of range, overflow or fail to end.
func Decode(data []byte) (*Track, error) {
	body, err := unwrap(data)
	if err != nil {
		return nil, err
	}
	return parse(body)
}

func parse(body []byte) (*Track, error) {
	t := new(Track)
	c := codec{reading: true, data: body}
	c.track(t)
	if c.err == nil && len(c.data) > 0 {
		c.err = errors.New("it has data after its end")
	}
	if c.err == nil {
		c.err = t.prepare()
	}
	if c.err != nil {
		return nil, fmt.Errorf("invalid track: %w", c.err)
	}
	return t, nil
}

func unwrap(data []byte) ([]byte, error) {
	end := len(data) - crc32.Size
	switch {
	case !IsCompiled(data):
		return nil, errors.New("not a compiled track: make one from a layout or GeoJSON with `retick track build`")
	case len(data) > MaxFileSize:
		return nil, fmt.Errorf("the track file has %d bytes, and the limit is %d", len(data), MaxFileSize)
	case end < headerSize || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]):
		return nil, errors.New("the track file is damaged or cut short: its checksum does not match")
	case data[len(magic)] != FormatVersion:
		return nil, fmt.Errorf("the track file has format %d and needs a newer version: this one reads format %d", data[len(magic)], FormatVersion)
	}
	body, err := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(data[headerSize:end])), maxBodySize+1))
	if err != nil {
		return nil, fmt.Errorf("the track file is damaged: %w", err)
	}
	if len(body) > maxBodySize {
		return nil, fmt.Errorf("the track file inflates to more than the limit of %d bytes", maxBodySize)
	}
	return body, nil
}

// How many fraction bits of a length the file keeps.
const (
	fine   = 12 // what curvature and slope are derived from
	normal = 10
	coarse = 4 // scenery
)

// track lays out the body. Stations and scenery go column by column, which deflates far better.
func (c *codec) track(t *Track) {
	c.text("id", &t.ID)
	c.text("name", &t.Name)
	enum(c, "class", &t.Class, classCount-1)
	enum(c, "theme", &t.Theme, themeCount-1)
	c.stations(list(c, "stations", &t.Stations, int(MaxLength/Spacing)))
	for i := range list(c, "checkpoints", &t.Checkpoints, MaxCheckpoints) {
		c.number("checkpoint", &t.Checkpoints[i], normal, MaxLength)
	}
	for i := range t.Sectors {
		c.number("sector", &t.Sectors[i], normal, MaxLength)
	}
	for i := range list(c, "grid places", &t.Grid, CircuitGrid) {
		c.place(&t.Grid[i])
	}
	c.pit(&t.Pit)
	for kind := range FeatureKinds {
		features := list(c, kind.String()+" features", t.Features(kind), kind.Limit())
		for i := range features {
			f := &features[i]
			c.place(&f.Place)
			c.number("feature length", &f.HalfLength, normal, maxFeatureSize)
			c.number("feature width", &f.HalfWidth, normal, MaxWall)
			c.number("ramp rise", &f.Rise, normal, maxRise)
		}
	}
	c.scenery(list(c, "props", &t.Scenery, MaxProps))
}

func (c *codec) stations(s []Station) {
	column(c, "x", s, func(s *Station) *fixed.Num { return &s.Pos.X }, 2, fine, MaxCoordinate)
	column(c, "y", s, func(s *Station) *fixed.Num { return &s.Pos.Y }, 2, fine, MaxCoordinate)
	column(c, "height", s, func(s *Station) *fixed.Num { return &s.Height }, 2, normal, MaxHeight)
	column(c, "racing line", s, func(s *Station) *fixed.Num { return &s.Line }, 2, fine, MaxWall)
	for side := range 2 {
		column(c, "road edge", s, func(s *Station) *fixed.Num { return &s.Edges[side].Road }, 1, normal, MaxWall)
		column(c, "kerb edge", s, func(s *Station) *fixed.Num { return &s.Edges[side].Kerb }, 1, normal, MaxWall)
		column(c, "wall", s, func(s *Station) *fixed.Num { return &s.Edges[side].Wall }, 1, normal, MaxWall)
		for i := range s {
			enum(c, "run-off surface", &s[i].Edges[side].Runoff, surfaceCount-1)
		}
	}
	for i := range s {
		flags := s[i].Flags & storedFlags
		if enum(c, "flags", &flags, storedFlags); c.reading {
			s[i].Flags = flags
		}
	}
}

func (c *codec) place(p *Place) {
	c.number("progress", &p.Progress, normal, MaxLength)
	c.number("offset", &p.Offset, normal, MaxWall)
}

func (c *codec) pit(p *Pit) {
	for i := range list(c, "pit boxes", &p.Boxes, CircuitGrid) {
		c.place(&p.Boxes[i])
	}
	if len(p.Boxes) == 0 {
		return
	}
	enum(c, "pit side", &p.Side, Right)
	for _, progress := range []*fixed.Num{&p.Fork, &p.Entry, &p.Exit, &p.Merge} {
		c.number("pit progress", progress, normal, MaxLength)
	}
	c.number("pit wall", &p.Wall, normal, MaxWall)
	c.number("pit lane", &p.Lane, normal, MaxWall)
	c.number("pit limit", &p.Limit, normal, 50*fixed.One)
}

func (c *codec) scenery(p []Prop) {
	for i := range p {
		enum(c, "prop kind", &p[i].Kind, propKindCount-1)
	}
	for i := range p {
		enum(c, "prop variant", &p[i].Variant, 255)
	}
	for i := range p {
		const droppedBits = 20
		heading := int64((p[i].Heading + 1<<(droppedBits-1)) >> droppedBits)
		if c.integer("prop heading", &heading, 0, 1<<(32-droppedBits)-1); c.reading {
			p[i].Heading = fixed.Angle(heading) << droppedBits
		}
	}
	column(c, "prop x", p, func(p *Prop) *fixed.Num { return &p.Pos.X }, 1, coarse, 2*MaxCoordinate)
	column(c, "prop y", p, func(p *Prop) *fixed.Num { return &p.Pos.Y }, 1, coarse, 2*MaxCoordinate)
	column(c, "prop base", p, func(p *Prop) *fixed.Num { return &p.Base }, 1, coarse, 2*MaxHeight)
	column(c, "prop length", p, func(p *Prop) *fixed.Num { return &p.Length }, 0, coarse, maxPropSize)
	column(c, "prop width", p, func(p *Prop) *fixed.Num { return &p.Width }, 0, coarse, maxPropSize)
	column(c, "prop height", p, func(p *Prop) *fixed.Num { return &p.Height }, 0, coarse, MaxHeight)
}
