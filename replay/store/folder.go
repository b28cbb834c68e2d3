package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/gofrs/flock"

	"github.com/retick/retick/replay/store/internal/durable"
)

const (
	roomsDir   = "rooms"
	replaysDir = "replays"
	asideDir   = "aside"
	tempDir    = "tmp"

	// dirMode hides the names of files, since whoever knows a replay's can watch the race.
	dirMode = 0o700
	// blockBytes is the least that a file takes on most disks.
	blockBytes = 4096
)

// ErrLocked is OpenFolder's error when another server is using the folder.
var ErrLocked = errors.New("another server is using this data folder")

// Folder is a [Store] in a folder:
//
//	lock               held while a server runs
//	rooms/CODE/record  a live room
//	rooms/CODE/ID      the journal of its match, itself a replay that is cut short
//	replays/ID.rtk     finished replays
//	builds/ID.zip      the builds that have been deployed
//	boards/NAME.log    the times that a board has taken
//	aside/             files that could not be read or finished
//	tmp/               writes in progress
type Folder struct {
	folderBuilds
	folderBoards
	dir  string
	lock *flock.Flock
	// used counts replays, boards and what is set aside. Live journals are few and bounded.
	used, usedByBuilds atomic.Int64
	sizes              sizeIndex

	mu   sync.Mutex
	held map[string]*folderLease
}

// OpenFolder opens or makes a store, and locks it until Close or the end of the process.
func OpenFolder(dir string) (*Folder, error) {
	f := &Folder{folderBuilds: folderBuilds(dir), folderBoards: folderBoards(dir), dir: dir, lock: flock.New(filepath.Join(dir, "lock")), held: map[string]*folderLease{}}
	if err := f.open(); err != nil {
		_ = f.lock.Close()
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return f, nil
}

func (f *Folder) open() error {
	if err := os.MkdirAll(f.dir, dirMode); err != nil {
		return err
	}
	if err := checkWritable(f.dir); err != nil {
		return fmt.Errorf("the data folder %w", err)
	}
	locked, err := f.lock.TryLock()
	if err != nil {
		return err
	}
	if !locked {
		return ErrLocked
	}
	for _, name := range []string{roomsDir, replaysDir, buildsDir, boardsDir, asideDir, tempDir} {
		if err := os.MkdirAll(f.path(name), dirMode); err != nil {
			return err
		}
		if err := checkWritable(f.path(name)); err != nil {
			return fmt.Errorf("its %s folder %w", name, err)
		}
	}
	// Only our own: the folder may be one that held something else before.
	torn, err := fs.Glob(os.DirFS(f.path(tempDir)), durable.TempPattern)
	for _, name := range torn {
		err = errors.Join(err, os.Remove(f.path(tempDir, name)))
	}
	if err != nil {
		return err
	}
	if _, err := f.Prune(context.Background(), time.Time{}); err != nil {
		return err
	}
	return durable.SyncDir(f.dir)
}

// checkWritable finds a read-only mount, or a backup that another user has restored. A disk that is full is no reason not to start.
func checkWritable(dir string) error {
	probe, err := os.CreateTemp(dir, durable.TempPattern)
	switch {
	case err == nil:
		_ = probe.Close()
		_ = os.Remove(probe.Name())
	case errors.Is(err, fs.ErrPermission):
		return errors.New("is one that this user may not write to: change its owner or permissions")
	case errors.Is(err, syscall.EROFS):
		return errors.New("is on a read-only file system: mount it for writing, or use another")
	}
	return nil
}

func (f *Folder) path(parts ...string) string {
	return filepath.Join(f.dir, filepath.Join(parts...))
}

// Create implements [Store]. The room's folder is made by its first write, so
// that a failing disk does not keep people from playing.
func (f *Folder) Create(_ context.Context, code string) (Lease, error) {
	if err := CheckName(code); err != nil {
		return nil, err
	}
	lease := f.hold(code)
	if lease == nil {
		return nil, ErrTaken
	}
	if _, err := os.Stat(lease.dir); err == nil {
		lease.Release()
		return nil, ErrTaken
	}
	return lease, nil
}

// Claim implements [Store].
func (f *Folder) Claim(_ context.Context, code string) (Lease, error) {
	if err := CheckName(code); err != nil {
		return nil, err
	}
	lease := f.hold(code)
	if lease == nil {
		return nil, &HeldError{}
	}
	if _, err := os.Stat(lease.dir); err != nil {
		lease.Release()
		return nil, notFound(err)
	}
	return lease, nil
}

// hold returns nil if the code is held. The lock is never kept over a call to
// the disk, or one that hangs would keep players from rejoining any room.
func (f *Folder) hold(code string) *folderLease {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.held[code] != nil {
		return nil
	}
	f.held[code] = &folderLease{folder: f, code: code, dir: f.path(roomsDir, code)}
	return f.held[code]
}

// Unheld implements [Store].
func (f *Folder) Unheld(context.Context) ([]string, error) {
	entries, err := os.ReadDir(f.path(roomsDir))
	f.mu.Lock()
	defer f.mu.Unlock()
	var codes []string
	for _, entry := range entries {
		if code := entry.Name(); entry.IsDir() && f.held[code] == nil && CheckName(code) == nil {
			codes = append(codes, code)
		}
	}
	return codes, err
}

// Nodes implements [Store].
func (*Folder) Nodes(context.Context) ([]string, error) { return nil, nil }

// PutReplay implements [Store].
func (f *Folder) PutReplay(_ context.Context, id string, data []byte) error {
	if err := CheckName(id); err != nil {
		return err
	}
	path := f.path(replaysDir, id+".rtk")
	if _, err := os.Stat(path); err == nil {
		// The write that put it there may have been cut off before this.
		return durable.SyncDir(filepath.Dir(path))
	}
	if err := durable.Replace(f.path(tempDir), path, data); err != nil {
		return err
	}
	f.used.Add(onDisk(int64(len(data))))
	if !strings.HasPrefix(id, BoardReplayPrefix) {
		f.sizes.add(id, int64(len(data)), xxhash.Sum64(data))
	}
	return nil
}

// Replay implements [Store].
func (f *Folder) Replay(_ context.Context, id string) ([]byte, error) {
	if err := CheckName(id); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(f.path(replaysDir, id+".rtk"))
	return data, notFound(err)
}

// Prune implements [Store]. It also counts the folder anew, and so notices files that the operator has removed.
func (f *Folder) Prune(ctx context.Context, cutoff time.Time) (deleted int, err error) {
	f.countBuilds(ctx)
	before, used := f.used.Load(), int64(0)
	for _, dir := range []string{replaysDir, boardsDir, asideDir} {
		entries, err := os.ReadDir(f.path(dir))
		if err != nil {
			return deleted, err
		}
		for _, entry := range entries {
			info, err := entry.Info()
			id, isReplay := strings.CutSuffix(entry.Name(), ".rtk")
			isReplay = isReplay && dir == replaysDir && !strings.HasPrefix(id, BoardReplayPrefix)
			switch {
			case err != nil: // It has just been removed.
			case isReplay && info.ModTime().Before(cutoff):
				if err := os.Remove(f.path(dir, entry.Name())); err != nil {
					return deleted, err
				}
				f.sizes.remove(id, info.Size())
				deleted++
			default:
				used += onDisk(info.Size())
				if isReplay {
					f.sizes.add(id, info.Size(), 0)
				}
			}
		}
	}
	f.used.Add(used - before)
	return deleted, nil
}

// Used implements [Store].
func (f *Folder) Used(context.Context) (int64, error) {
	return f.used.Load() + f.usedByBuilds.Load(), nil
}

// Close implements [Store].
func (f *Folder) Close() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	clear(f.held)
	return f.lock.Close()
}

func onDisk(size int64) int64 { return (size + blockBytes - 1) / blockBytes * blockBytes }

func notFound(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return ErrNotFound
	}
	return err
}
