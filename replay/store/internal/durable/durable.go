// Package durable writes files so that each write outlasts a power cut.
package durable

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// TempPattern matches the files of writes in progress.
const TempPattern = "retick-*.partial"

// Replay ids are the names of files, and whoever knows one can watch the race.
const fileMode = 0o600

// Replace writes through a file in temp, where a crash leaves nothing that looks whole.
func Replace(temp, path string, data []byte) error {
	file, err := os.CreateTemp(temp, TempPattern)
	if err != nil {
		return err
	}
	if err = writeAndClose(file, data); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name())
		return err
	}
	return SyncDir(filepath.Dir(path))
}

// Append makes the file if it is missing.
func Append(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	created := errors.Is(err, fs.ErrNotExist)
	if created {
		file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE, fileMode)
	}
	if err != nil {
		return err
	}
	if err := writeAndClose(file, data); err != nil || !created {
		return err
	}
	return SyncDir(filepath.Dir(path))
}

// Remove succeeds if the file is missing.
func Remove(path string) error {
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return SyncDir(filepath.Dir(path))
}

func writeAndClose(file *os.File, data []byte) error {
	_, err := file.Write(data)
	if err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

// SyncDir makes a new or renamed entry survive a power cut. Windows has no such call.
func SyncDir(path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
