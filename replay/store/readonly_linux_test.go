package store_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/retick/retick/replay/store"
)

func TestAFolderOnAReadOnlyMountIsRefusedAtOnce(t *testing.T) {
	for _, mounted := range []string{".", "replays"} {
		dir := t.TempDir()
		folder, err := store.OpenFolder(dir)
		must(t, err)
		must(t, folder.Close())
		opened := make(chan error)
		go func() {
			// The mount is this thread's alone, and ends with it.
			runtime.LockOSThread()
			if err := mountReadOnly(filepath.Join(dir, mounted)); err != nil {
				opened <- errors.Join(errors.ErrUnsupported, err)
				return
			}
			_, err := store.OpenFolder(dir)
			opened <- err
		}()
		if err := <-opened; errors.Is(err, errors.ErrUnsupported) {
			t.Skipf("this user cannot mount: %v", err)
		} else if !strings.Contains(fmt.Sprint(err), "read-only file system: mount it for writing") {
			t.Errorf("with %s read-only: %v", mounted, err)
		}
	}
}

func mountReadOnly(dir string) error {
	if err := syscall.Unshare(syscall.CLONE_NEWNS); err != nil {
		return os.NewSyscallError("unshare", err)
	}
	if err := syscall.Mount("", "/", "", syscall.MS_REC|syscall.MS_PRIVATE, ""); err != nil {
		return err
	}
	if err := syscall.Mount(dir, dir, "", syscall.MS_BIND, ""); err != nil {
		return err
	}
	return syscall.Mount("", dir, "", syscall.MS_BIND|syscall.MS_REMOUNT|syscall.MS_RDONLY, "")
}
