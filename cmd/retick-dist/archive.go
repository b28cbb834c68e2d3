package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing/fstest"
	"time"
)

// pack puts a program and some documents in the kind of archive that an operating system's users expect.
func pack(goos, program string, documents ...string) (archive []byte, extension string, err error) {
	files := fstest.MapFS{}
	for _, path := range append(documents, program) {
		file := &fstest.MapFile{Mode: fs.FileMode(0o644), ModTime: time.Now()}
		if path == program {
			file.Mode = 0o755
		}
		if file.Data, err = os.ReadFile(path); err != nil {
			return nil, "", err
		}
		files[filepath.Base(path)] = file
	}
	var out bytes.Buffer
	if goos == "windows" {
		zipped := zip.NewWriter(&out)
		err = errors.Join(zipped.AddFS(files), zipped.Close())
		return out.Bytes(), ".zip", err
	}
	gzipped := gzip.NewWriter(&out)
	tarred := tar.NewWriter(gzipped)
	err = errors.Join(tarred.AddFS(files), tarred.Close(), gzipped.Close())
	return out.Bytes(), ".tar.gz", err
}
