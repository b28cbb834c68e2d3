// Retick-dist writes the release archives and their checksums. `make dist` runs it from the top of the checkout,
// once the browser's programs are built.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
)

const allPlatforms = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"

type release struct {
	version, client, output string
	brotliLevel             int
}

func main() {
	log.SetFlags(0)
	var r release
	flag.StringVar(&r.version, "version", "dev", "the version, such as v0.1.0")
	flag.StringVar(&r.output, "o", "dist", "the folder to write to")
	flag.StringVar(&r.client, "client", embeddedFolder, "the folder that `make web` wrote to")
	flag.IntVar(&r.brotliLevel, "brotli", 11, "how hard to compress the client, from 0 to 11")
	platforms := flag.String("platforms", allPlatforms, "the OS/ARCH pairs to build for; with none, only the sizes of the client are printed")
	flag.Parse()
	if err := r.write(strings.Fields(strings.ReplaceAll(*platforms, ",", " "))); err != nil {
		log.Fatal("retick-dist: ", err)
	}
}

func (r release) write(platforms []string) error {
	scratch, err := os.MkdirTemp("", "retick-dist")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if err := os.MkdirAll(r.output, 0o755); err != nil {
		return err
	}
	overlay, err := r.compressClient(scratch)
	if err != nil {
		return err
	}
	var checksums []byte
	for _, platform := range platforms {
		goos, goarch, _ := strings.Cut(platform, "/")
		program, err := r.compile(scratch, overlay, goos, goarch)
		if err != nil {
			return err
		}
		notices, err := writeNotices(scratch, goos, goarch)
		if err != nil {
			return err
		}
		archive, extension, err := pack(goos, program, "README.md", "CHANGELOG.md", "LICENSE", notices)
		if err != nil {
			return err
		}
		name := fmt.Sprintf("retick_%s_%s_%s%s", strings.TrimPrefix(r.version, "v"), goos, goarch, extension)
		if err := os.WriteFile(filepath.Join(r.output, name), archive, 0o644); err != nil {
			return err
		}
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(archive), name)
		log.Printf("%s: %d bytes", filepath.Join(r.output, name), len(archive))
	}
	return os.WriteFile(filepath.Join(r.output, "checksums.txt"), checksums, 0o644)
}
