package server

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/cespare/xxhash/v2"

	"github.com/retick/retick/replay/builds"
)

// These compress a game's wasm in a second or two. The window is the largest that browsers take.
const quickLevel, brotliWindow = 5, 24

// maxKeyFileBytes is room for a key with its chain of certificates.
const maxKeyFileBytes = 64 << 10

var privateKey = regexp.MustCompile(`(?m)^\x{FEFF}?-----BEGIN [A-Z ]*PRIVATE KEY-----`)

// files holds the pages' files, each read and compressed when it is first asked for.
type files struct {
	pages  fs.FS
	mu     sync.Mutex
	byName map[string]*file
	// kept, while it is set, gives NAME.br for the files as an earlier start compressed them, or nil.
	kept atomic.Pointer[func() fs.FS]
}

type file struct {
	modified     time.Time
	plain        []byte
	hash         uint64
	brotli, gzip func() []byte

	mu     sync.Mutex
	placed map[builds.Place]*file
}

func (f *files) get(name string) (*file, error) {
	if f.pages == nil || strings.HasPrefix(name, ".") || strings.Contains(name, "/.") {
		return nil, fs.ErrNotExist
	}
	info, err := fs.Stat(f.pages, name)
	if err != nil || info.IsDir() {
		return nil, fs.ErrNotExist
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if known := f.byName[name]; known != nil && known.modified.Equal(info.ModTime()) && int64(len(known.plain)) == info.Size() {
		return known, nil
	}
	if f.inDataFolder(name) {
		return nil, fs.ErrNotExist
	}
	plain, err := fs.ReadFile(f.pages, name)
	if err != nil {
		return nil, err
	}
	if len(plain) < maxKeyFileBytes && privateKey.Match(plain) {
		return nil, fs.ErrNotExist
	}
	loaded := newFile(plain, func() []byte { return f.precompressed(name) })
	loaded.modified = info.ModTime()
	if f.byName == nil {
		f.byName = map[string]*file{}
	}
	f.byName[name] = loaded
	return loaded, nil
}

// precompressed returns what may be a file in brotli, or nil.
func (f *files) precompressed(name string) []byte {
	ready, err := fs.ReadFile(f.pages, name+".br")
	if kept := f.kept.Load(); err != nil && kept != nil {
		if archive := (*kept)(); archive != nil {
			ready, _ = fs.ReadFile(archive, name+".br")
		}
	}
	return ready
}

// inDataFolder is for a server that was started in its pages' folder, and so keeps its data there.
func (f *files) inDataFolder(name string) bool {
	has := func(dir, entry string) bool {
		_, err := fs.Stat(f.pages, path.Join(dir, entry))
		return err == nil
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if has(dir, "lock") && has(dir, "rooms") && has(dir, "aside") {
			return true
		}
	}
	top, _, nested := strings.Cut(strings.ToLower(name), "/")
	return nested && slices.Contains([]string{"rooms", "replays", "builds", "aside", "tmp"}, top) && has(".", "lock") && has(".", "aside")
}

func newFile(plain []byte, precompressed func() []byte) *file {
	compress := func(newWriter func(io.Writer) io.WriteCloser) []byte {
		var out bytes.Buffer
		w := newWriter(&out)
		_, _ = w.Write(plain) // Writes to memory do not fail.
		_ = w.Close()
		return out.Bytes()
	}
	f := &file{plain: plain, hash: xxhash.Sum64(plain), placed: map[builds.Place]*file{}}
	f.brotli = sync.OnceValue(func() []byte {
		// One left over from an earlier build would be an older game.
		if ready := precompressed(); len(ready) > 0 {
			hash := xxhash.New()
			if _, err := io.Copy(hash, brotli.NewReader(bytes.NewReader(ready))); err == nil && hash.Sum64() == f.hash {
				return ready
			}
		}
		return compress(func(w io.Writer) io.WriteCloser {
			return brotli.NewWriterOptions(w, brotli.WriterOptions{Quality: quickLevel, LGWin: brotliWindow})
		})
	})
	f.gzip = sync.OnceValue(func() []byte {
		return compress(func(w io.Writer) io.WriteCloser {
			zipper, _ := gzip.NewWriterLevel(w, quickLevel)
			return zipper
		})
	})
	return f
}

// in returns the file as it must be in a place. Only pages and styles differ, and they are small.
func (f *file) in(place builds.Place, pages fs.FS, name string) *file {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.placed[place] == nil {
		f.placed[place] = f
		if moved := place.Rewrite(pages, name, f.plain); !bytes.Equal(moved, f.plain) {
			f.placed[place] = newFile(moved, func() []byte { return nil })
		}
	}
	return f.placed[place]
}

func (f *file) serve(w http.ResponseWriter, r *http.Request, name string) {
	body, encoding := f.plain, ""
	if accepts(r, "br") {
		body, encoding = f.brotli(), "br"
	} else if accepts(r, "gzip") {
		body, encoding = f.gzip(), "gzip"
	}
	header := w.Header()
	if len(body) < len(f.plain) {
		w = encodedWriter{w, encoding}
	} else {
		body, encoding = f.plain, ""
	}
	header.Set("Content-Type", contentType(name, f.plain))
	header.Set("Vary", "Accept-Encoding")
	// Names stay the same from one release to the next, so a browser keeps its copy but asks each time.
	header.Set("Cache-Control", "no-cache")
	header.Set("ETag", fmt.Sprintf(`"%x-%x%s"`, f.hash, len(body), encoding))
	// A loader's progress bar counts bytes after the browser has decompressed them.
	header.Set("X-Decoded-Length", strconv.Itoa(len(f.plain)))
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
}

// encodedWriter names the encoding late, because http.ServeContent leaves out Content-Length when it sees one.
type encodedWriter struct {
	http.ResponseWriter
	encoding string
}

func (w encodedWriter) WriteHeader(status int) {
	if status == http.StatusOK || status == http.StatusPartialContent {
		w.Header().Set("Content-Encoding", w.encoding)
	}
	w.ResponseWriter.WriteHeader(status)
}

func accepts(r *http.Request, encoding string) bool {
	for offer := range strings.SplitSeq(r.Header.Get("Accept-Encoding"), ",") {
		if name, parameters, err := mime.ParseMediaType(offer); err == nil && name == encoding {
			weight, err := strconv.ParseFloat(parameters["q"], 64)
			return err != nil || weight > 0
		}
	}
	return false
}
