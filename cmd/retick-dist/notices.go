package main

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var noticeFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)[^.]*(\.md|\.txt)?$`)

// writeNotices gathers the licences of the libraries in a platform's retick and in its client. They ask to travel
// with any binary that holds their code.
func writeNotices(scratch, goos, goarch string) (path string, err error) {
	folders := map[string]string{}
	for _, build := range [][]string{{goos, goarch, "./cmd/retick"}, {"js", "wasm", "./cmd/retick-client", "./cmd/retick-pad"}} {
		const format = `{{if not (or .Standard .Module.Main)}}{{.Module.Path}} {{.Module.Version}}={{.Module.Dir}}{{end}}`
		list := exec.Command("go", append([]string{"list", "-deps", "-f", format}, build[2:]...)...)
		list.Env, list.Stderr = append(os.Environ(), "GOOS="+build[0], "GOARCH="+build[1], "CGO_ENABLED=0"), os.Stderr
		out, err := list.Output()
		if err != nil {
			return "", fmt.Errorf("listing the libraries: %w", err)
		}
		for line := range strings.Lines(string(out)) {
			library, folder, _ := strings.Cut(strings.TrimSpace(line), "=")
			folders[library] = folder
		}
	}
	notices := []byte("Retick is built with these libraries, under these terms. Go's standard library (copyright The Go Authors)\n" +
		"and the Go fonts (copyright 2016 Bigelow & Holmes Inc.) have the terms given for golang.org/x/image.\n")
	for _, library := range slices.Sorted(maps.Keys(folders)) {
		terms, err := readTerms(os.DirFS(folders[library]))
		if err != nil {
			return "", fmt.Errorf("%s: %w", library, err)
		}
		notices = fmt.Appendf(notices, "\n==== %s ====\n\n%s", library, terms)
	}
	path = filepath.Join(scratch, "THIRD_PARTY_NOTICES.txt")
	return path, os.WriteFile(path, notices, 0o644)
}

func readTerms(library fs.FS) (terms []byte, err error) {
	entries, err := fs.ReadDir(library, ".")
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if entry.IsDir() || !noticeFile.MatchString(entry.Name()) {
			continue
		}
		text, err := fs.ReadFile(library, entry.Name())
		if err != nil {
			return nil, err
		}
		terms = append(append(terms, text...), '\n')
	}
	if terms == nil {
		return nil, fmt.Errorf("no file is named like %s", noticeFile)
	}
	return terms, nil
}
