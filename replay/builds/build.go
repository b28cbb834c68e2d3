// Package builds names, packs and opens the builds that a server keeps. It serves Retick's own commands, and any
// release may change it.
//
// A build is a game's pages with its rules compiled for wasip1, and is named by the hash of those rules. So a deploy
// that changes only the pages is the same build, whose newest pages are kept: it turns no player away and takes no
// more space. Pages that came without rules are named by their programs.
package builds

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/andybalholm/brotli"
)

const (
	// RulesFile is the rules, among a build's pages.
	RulesFile = "retick-rules.wasm"
	// MaxBytes bounds the files of one build, before they are compressed.
	MaxBytes = 1 << 30

	idBytes = 8
	// packedSuffix marks each file of an archive as brotli, which is how browsers are given it.
	packedSuffix = ".br"
)

// NamingFiles lists the files that a build is named by. There are none if the pages have no program.
func NamingFiles(pages fs.FS) []string {
	if _, err := fs.Stat(pages, RulesFile); err == nil {
		return []string{RulesFile}
	}
	programs, _ := fs.Glob(pages, "*.wasm") // The pattern is valid.
	return slices.DeleteFunc(programs, func(name string) bool { return name[0] == '.' })
}

// IDOf names the build that some pages are, or returns "" if they are none.
func IDOf(pages fs.FS) (string, error) {
	names, hash := NamingFiles(pages), sha256.New()
	for _, name := range names {
		data, err := fs.ReadFile(pages, name)
		if err != nil {
			return "", err
		}
		hash.Write(data)
	}
	if len(names) == 0 {
		return "", nil
	}
	return hex.EncodeToString(hash.Sum(nil)[:idBytes]), nil
}

// Pack returns the archive of a build's files, which are given in brotli. It is a zip of NAME.br for each.
func Pack(compressed map[string][]byte) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(compressed)) {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name + packedSuffix, Method: zip.Store})
		if err != nil {
			return nil, err
		}
		if _, err := entry.Write(compressed[name]); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}

// Build is a kept build, unpacked. It is safe for concurrent use.
type Build struct {
	ID string
	// Pages has each file, and NAME.br beside it.
	Pages fs.FS

	rules []byte
	// compileTurn has one place, which guards program.
	compileTurn chan struct{}
	program     *Program
}

// Unpack checks every byte of an archive, and that it is the build that it is kept as.
func Unpack(id string, data []byte) (*Build, error) {
	pages, err := unpackFiles(data)
	if err != nil {
		return nil, &DamagedError{id, err}
	}
	if found, _ := IDOf(pages); found != id { // Memory is always read.
		return nil, &DamagedError{id, errors.New("it holds another build")}
	}
	b := &Build{ID: id, Pages: pages, compileTurn: make(chan struct{}, 1)}
	if rules := pages[RulesFile]; rules != nil {
		b.rules = rules.Data
	}
	return b, nil
}

func unpackFiles(data []byte) (fstest.MapFS, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	pages, room := fstest.MapFS{}, int64(MaxBytes)
	for _, entry := range archive.File {
		name, packed := strings.CutSuffix(entry.Name, packedSuffix)
		if !packed || !fs.ValidPath(name) || name == "." || entry.Method != zip.Store {
			return nil, fmt.Errorf("it holds %.40q, which is no file of a build", entry.Name)
		}
		var compressed, plain []byte
		file, err := entry.Open()
		if err == nil {
			compressed, err = io.ReadAll(file)
		}
		if err == nil {
			plain, err = io.ReadAll(io.LimitReader(brotli.NewReader(bytes.NewReader(compressed)), room+1))
		}
		if err != nil {
			return nil, fmt.Errorf("%.40q: %w", name, err)
		}
		if room -= int64(max(len(plain), len(compressed))); room < 0 {
			return nil, fmt.Errorf("it holds more than %d MiB", MaxBytes>>20)
		}
		pages[name], pages[entry.Name] = &fstest.MapFile{Data: plain}, &fstest.MapFile{Data: compressed}
	}
	return pages, nil
}

// Has reports whether the build has a file.
func (b *Build) Has(name string) bool {
	_, err := fs.Stat(b.Pages, name)
	return err == nil
}
