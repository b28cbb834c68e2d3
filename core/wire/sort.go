package wire

import (
	"bytes"
	"slices"
)

// SortMaps puts the entries of every map in an encoded value in order, in place. The library writes most of Go's
// maps in their random order.
func SortMaps(data []byte) error {
	_, err := (&guard{valuesLeft: uint64(len(data)), sorts: true}).skip(data, 1, 0)
	return err
}

// sortEntries reads past count entries of a map, and leaves them in the order of their bytes.
func (g *guard) sortEntries(data []byte, count uint64, depth int) ([]byte, error) {
	var entries [][]byte
	rest := data
	for range count {
		after, err := g.skip(rest, 2, depth)
		if err != nil {
			return nil, err
		}
		entries, rest = append(entries, rest[:len(rest)-len(after)]), after
	}
	slices.SortFunc(entries, bytes.Compare)
	copy(data, bytes.Join(entries, nil))
	return rest, nil
}
