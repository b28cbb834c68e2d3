package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/retick/retick/replay/store/internal/durable"
)

type folderLease struct {
	folder    *Folder
	code, dir string
	made      bool
}

func (l *folderLease) Check(context.Context) error {
	l.folder.mu.Lock()
	defer l.folder.mu.Unlock()
	if l.folder.held[l.code] != l {
		return ErrLeaseLost
	}
	return nil
}

// writable returns a file's path, in a folder that exists.
func (l *folderLease) writable(ctx context.Context, name string) (string, error) {
	if err := errors.Join(l.Check(ctx), CheckName(name)); err != nil {
		return "", err
	}
	if !l.made {
		if err := os.MkdirAll(l.dir, dirMode); err != nil {
			return "", err
		}
		if err := durable.SyncDir(filepath.Dir(l.dir)); err != nil {
			return "", err
		}
		l.made = true
	}
	return filepath.Join(l.dir, name), nil
}

func (l *folderLease) Read(_ context.Context, name string) ([]byte, error) {
	if err := CheckName(name); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(filepath.Join(l.dir, name))
	return data, notFound(err)
}

func (l *folderLease) Append(ctx context.Context, name string, data []byte) error {
	path, err := l.writable(ctx, name)
	if err != nil {
		return err
	}
	return durable.Append(path, data)
}

func (l *folderLease) Replace(ctx context.Context, name string, data []byte) error {
	path, err := l.writable(ctx, name)
	if err != nil {
		return err
	}
	if len(data) == 0 {
		return durable.Remove(path)
	}
	return durable.Replace(l.folder.path(tempDir), path, data)
}

func (l *folderLease) SetAside(ctx context.Context, name string) error {
	path, err := l.writable(ctx, name)
	if err != nil {
		return err
	}
	return l.moveAside(path)
}

func (l *folderLease) moveAside(path string) error {
	info, err := os.Lstat(path)
	if err != nil {
		return notFound(err)
	}
	if err := os.Rename(path, l.folder.path(asideDir, AsideName(l.code, info.Name()))); err != nil {
		return err
	}
	l.folder.used.Add(onDisk(info.Size()))
	return durable.SyncDir(l.folder.path(asideDir))
}

// AsideName is the name under which a store keeps a room's file that is set aside now.
func AsideName(code, name string) string {
	return time.Now().UTC().Format("20060102T150405.000000000") + "-" + code + "-" + name
}

func (l *folderLease) Publish(ctx context.Context, id string, data []byte) error {
	if err := l.Check(ctx); err != nil {
		return err
	}
	if err := l.folder.PutReplay(ctx, id, data); err != nil {
		return err
	}
	_ = os.Remove(filepath.Join(l.dir, id)) // The replay is safe, and Delete sets aside a journal that stays.
	return nil
}

func (l *folderLease) Delete(ctx context.Context) error {
	err := l.Check(ctx)
	if err == nil {
		err = l.removeFiles()
	}
	if err == nil {
		l.Release()
	}
	return err
}

func (l *folderLease) removeFiles() error {
	entries, err := os.ReadDir(l.dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	for _, entry := range slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Name() == Record || e.Name() == Notes }) {
		if err := l.moveAside(filepath.Join(l.dir, entry.Name())); err != nil {
			return err
		}
	}
	if err := os.RemoveAll(l.dir); err != nil {
		return err
	}
	return durable.SyncDir(filepath.Dir(l.dir))
}

func (l *folderLease) Release() {
	l.folder.mu.Lock()
	defer l.folder.mu.Unlock()
	if l.folder.held[l.code] == l {
		delete(l.folder.held, l.code)
	}
}
