package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// Replay ids are the names of files, and whoever knows one can watch the race.
const (
	dirMode     = 0o700
	fileMode    = 0o600
	tempPattern = "retick-*.partial"
)

// replaceFile writes through a file in temp, where a crash leaves nothing that looks whole.
func replaceFile(temp, path string, data []byte) error {
	file, err := os.CreateTemp(temp, tempPattern)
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
	return syncDir(filepath.Dir(path))
}

func appendFile(path string, data []byte) error {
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
	return syncDir(filepath.Dir(path))
}

func writeAndClose(file *os.File, data []byte) error {
	_, err := file.Write(data)
	if err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

// syncDir makes a new or renamed entry survive a power cut. Windows has no such call.
func syncDir(path string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	dir, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
