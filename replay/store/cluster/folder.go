package cluster

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/replay/store/cluster/internal/shared"
	"github.com/retick/retick/replay/store/internal/durable"
)

// UseFolder implements [store.Shared]. Several servers on one machine may use the same folder.
func (s *Store) UseFolder(ctx context.Context, dir string, log *slog.Logger) error {
	folder, err := store.OpenFolder(dir)
	if err == nil {
		err = errors.Join(s.moveRoomsIn(ctx, folder, dir, log), folder.Close())
	}
	if err != nil && !errors.Is(err, store.ErrLocked) {
		return err
	}
	s.buildCopies.Store(new(store.BuildsIn(dir)))
	shared.KeepCopies(s.sharedStore, folderCopies(dir), log)
	s.boardCopies.Store(newBoardCopies(dir))
	return s.restoreBoards(ctx, s.boardCopies.Load())
}

func (s *Store) moveRoomsIn(ctx context.Context, folder *store.Folder, dir string, log *slog.Logger) error {
	codes, err := folder.Unheld(ctx)
	if err != nil {
		return err
	}
	for _, code := range codes {
		// The folder may be one that holds somebody's own files too.
		if _, err := os.Stat(filepath.Join(dir, "rooms", code, store.Record)); err != nil {
			continue
		}
		if err := s.moveRoomIn(ctx, folder, code, filepath.Join(dir, "rooms", code)); err != nil {
			log.Error("a room stays in the data folder, and cannot be played", "room", code, "error", err)
		}
	}
	return nil
}

// moveRoomIn writes the record last and removes it first, so that a crash leaves a whole room in at least one place.
func (s *Store) moveRoomIn(ctx context.Context, folder *store.Folder, code, dir string) error {
	from, err := folder.Claim(ctx, code)
	if err != nil {
		return err
	}
	to, err := s.Create(ctx, code)
	if errors.Is(err, store.ErrTaken) {
		to, err = s.Claim(ctx, code)
	}
	if err != nil {
		return err
	}
	defer to.Release()
	if _, err := to.Read(ctx, store.Record); !errors.Is(err, store.ErrNotFound) {
		return errors.Join(store.ErrTaken, err)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var names []string
	for _, entry := range entries {
		if name := entry.Name(); name != store.Record && store.CheckName(name) == nil {
			names = append(names, name)
		}
	}
	for _, name := range append(names, store.Record) {
		data, err := from.Read(ctx, name)
		if err == nil {
			err = to.Replace(ctx, name, data)
		}
		if err != nil {
			return err
		}
	}
	for _, name := range append([]string{store.Record}, names...) {
		if err := from.Replace(ctx, name, nil); err != nil {
			return err
		}
	}
	return from.Delete(ctx)
}

// folderCopies are the replays of a data folder, where a server with no NATS has them too.
type folderCopies string

const replayExtension = ".rtk"

func (f folderCopies) path(id string) string {
	return filepath.Join(string(f), "replays", id+replayExtension)
}

func (f folderCopies) Put(id string, data []byte) error {
	return durable.Replace(filepath.Join(string(f), "tmp"), f.path(id), data)
}

func (f folderCopies) Get(id string) ([]byte, error) {
	data, err := os.ReadFile(f.path(id))
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("replay %s is %w", id, store.ErrNotFound)
	}
	return data, err
}

func (f folderCopies) Remove(id string) error { return durable.Remove(f.path(id)) }

func (f folderCopies) List() (map[string]time.Time, error) {
	entries, err := os.ReadDir(filepath.Join(string(f), "replays"))
	stored := map[string]time.Time{}
	for _, entry := range entries {
		id, isReplay := strings.CutSuffix(entry.Name(), replayExtension)
		if info, err := entry.Info(); err == nil && isReplay && store.CheckName(id) == nil {
			stored[id] = info.ModTime()
		}
	}
	return stored, err
}
