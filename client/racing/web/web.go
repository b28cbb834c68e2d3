// Package web embeds the game's pages. static holds the HTML and CSS; dist holds what
// `make web` builds (game.wasm, pad.wasm and wasm_exec.js). A server sees both as one folder.
package web

import (
	"embed"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"
)

//go:embed static all:dist
var embedded embed.FS

// Files returns the pages as one flat folder, with index.html and game.wasm at its root.
// In a build made without `make web`, game.wasm is absent.
func Files() fs.FS { return flat{} }

type flat struct{}

func (flat) Open(name string) (fs.File, error) {
	if !fs.ValidPath(name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	if name == "." {
		return openRoot()
	}
	file, err := embedded.Open(path.Join("static", name))
	if errors.Is(err, fs.ErrNotExist) && !hidden(name) {
		return embedded.Open(path.Join("dist", name))
	}
	return file, err
}

func hidden(name string) bool { return strings.HasPrefix(name, ".") }

func openRoot() (fs.File, error) {
	static, err := embedded.Open("static")
	if err != nil {
		return nil, err
	}
	written, writtenErr := embedded.ReadDir("static")
	built, builtErr := embedded.ReadDir("dist")
	entries := slices.DeleteFunc(append(written, built...), func(e fs.DirEntry) bool { return hidden(e.Name()) })
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return &root{File: static, unread: entries}, errors.Join(writtenErr, builtErr)
}

// root is the static folder, listing the built files too.
type root struct {
	fs.File
	unread []fs.DirEntry
}

func (r *root) ReadDir(n int) ([]fs.DirEntry, error) {
	if n > 0 && len(r.unread) == 0 {
		return nil, io.EOF
	}
	if n <= 0 || n > len(r.unread) {
		n = len(r.unread)
	}
	entries := r.unread[:n]
	r.unread = r.unread[n:]
	return entries, nil
}
