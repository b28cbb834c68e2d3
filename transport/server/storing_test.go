package server_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport/play/roomlink"
	"github.com/retick/retick/transport/server"
)

// hookedStore calls a hook before each piece of work, with the work's name and the room's code. An error is the work's.
type hookedStore struct {
	store.Store
	hook func(work, code string) error
}

type hookedLease struct {
	store.Lease
	hook func(work string) error
}

func (s hookedStore) hooked(lease store.Lease, code string) store.Lease {
	return hookedLease{lease, func(work string) error { return s.hook(work, code) }}
}

func (s hookedStore) Create(ctx context.Context, code string) (store.Lease, error) {
	lease, err := s.Store.Create(ctx, code)
	return s.hooked(lease, code), err
}

func (s hookedStore) Claim(ctx context.Context, code string) (store.Lease, error) {
	if err := s.hook("Claim", code); err != nil {
		return nil, err
	}
	lease, err := s.Store.Claim(ctx, code)
	return s.hooked(lease, code), err
}

func (s hookedStore) Unheld(ctx context.Context) ([]string, error) {
	if err := s.hook("Unheld", ""); err != nil {
		return nil, err
	}
	return s.Store.Unheld(ctx)
}

func (l hookedLease) after(work string, do func() error) error {
	if err := l.hook(work); err != nil {
		return err
	}
	return do()
}

func (l hookedLease) Read(ctx context.Context, name string) ([]byte, error) {
	if err := l.hook("Read"); err != nil {
		return nil, err
	}
	return l.Lease.Read(ctx, name)
}

func (l hookedLease) Append(ctx context.Context, name string, data []byte) error {
	return l.after("Append", func() error { return l.Lease.Append(ctx, name, data) })
}

func (l hookedLease) Replace(ctx context.Context, name string, data []byte) error {
	return l.after("Replace", func() error { return l.Lease.Replace(ctx, name, data) })
}

func (l hookedLease) Publish(ctx context.Context, id string, data []byte) error {
	return l.after("Publish", func() error { return l.Lease.Publish(ctx, id, data) })
}

func (l hookedLease) Release() {
	l.Lease.Release()
	_ = l.hook("Release")
}

// onAFolder runs a test on one node with a data folder.
func onAFolder(t *testing.T, storeBytes int64, hook func(work, code string) error, test func(f *fleet, n *node, dir string)) {
	inSimulation(t, 1, func(f *fleet) {
		dir := f.t.TempDir()
		f.limits.StoreBytes = storeBytes
		f.open = func(context.Context, *life) (store.Store, error) {
			folder, err := store.OpenFolder(dir)
			return hookedStore{folder, hook}, err
		}
		f.boot()
		test(f, f.nodes[0], dir)
		for _, wrong := range f.verdict() {
			f.t.Error(wrong)
		}
	})
}

// terminate sends SIGTERM, and returns what Run did.
func (n *node) terminate() (restart func(), exit error) {
	last := n.life.Load()
	restart = n.stop()
	n.fleet.until("the server to stop", time.Minute, last.dead.Load)
	<-last.ended
	n.fleet.step()
	return restart, last.exit
}

func TestAStopAtTheStoresLimitKeepsTheRace(t *testing.T) {
	onAFolder(t, -1, func(string, string) error { return nil }, func(f *fleet, n *node, dir string) {
		ada := f.join(n, "", 20*time.Second)
		ada.Start()
		f.pass(10 * time.Second)
		ada.wantNotice("size limit")
		restart, exit := n.terminate()
		must(f.t, exit)
		restart()
		f.until("the result", time.Minute, func() bool { return ada.View().Result() != nil })
		if f.tally.rewinds+f.tally.lostRaces > 0 {
			f.t.Errorf("%+v", f.tally)
		}

		// The journal of a match that gets no replay must not stay, or the store would grow past its limit.
		ada.Start()
		f.until("a result with no link", time.Minute, func() bool { return ada.View().Matches == 2 && ada.View().Result() != nil })
		ada.wantNotice("size limit. The last match has no replay")
		f.pass(time.Second)
		if left, _ := filepath.Glob(filepath.Join(dir, "*", ada.Code(), strings.Repeat("?", 26))); len(left) > 0 {
			f.t.Errorf("journals: %v", left)
		}
	})
}

func TestAStopOnAFullDiskFailsAndThePlayersAreTold(t *testing.T) {
	for name, fullFor := range map[string]time.Duration{"just now": 0, "for a while": 8 * time.Second} {
		t.Run(name, func(t *testing.T) {
			var full atomic.Bool
			hook := func(work, _ string) error {
				if full.Load() && (work == "Append" || work == "Replace") {
					return syscall.ENOSPC
				}
				return nil
			}
			onAFolder(t, 0, hook, func(f *fleet, n *node, _ string) {
				ada := f.join(n, "", 30*time.Second)
				ada.Start()
				f.until("a frame that is not stored", time.Minute, func() bool { return len(ada.driven.trail) >= 2*55 })
				full.Store(true)
				f.pass(fullFor)
				restart, exit := n.terminate()
				if exit == nil || !strings.Contains(exit.Error(), ada.Code()) {
					f.t.Errorf("Run returned %v", exit)
				}
				ada.wantNotice("cannot save this room")
				full.Store(false)
				restart()
				ada.wantNotice("what you played was not saved")
				ada.untilSaved()
			})
		})
	}
}

func TestAPanicInTheStoreIsOneRoomsTrouble(t *testing.T) {
	for _, work := range []string{"Append", "Replace", "Publish", "Release", "Claim", "Read", "Unheld"} {
		t.Run(work, func(t *testing.T) {
			var doomed atomic.Pointer[string]
			hook := func(asked, code string) error {
				if target := doomed.Load(); target != nil && asked == work && (code == *target || code == "") {
					panic("the store has a bug")
				}
				return nil
			}
			onAFolder(t, 0, hook, func(f *fleet, n *node, _ string) {
				unlucky, other := f.join(n, "", 3*time.Second), f.join(n, "", 20*time.Second)
				doomed.Store(new(unlucky.Code()))
				unlucky.Start()
				other.Start()
				f.pass(8 * time.Second)
				restart, _ := n.terminate()
				restart()
				other.untilSaved()
				if !strings.Contains(f.logged(), "the store has a bug") {
					f.t.Error("the panic is not in the log")
				}
				doomed.Store(nil)
				f.until("the room to come back", time.Minute, func() bool { return unlucky.Status() == roomlink.Connected })
			})
		})
	}
}

func TestAJournalThatMakesCompactPanicIsKeptAsItIs(t *testing.T) {
	defer server.SetCompact(func([]byte) ([]byte, error) { panic("Compact has a bug") })()
	onAFolder(t, 0, func(string, string) error { return nil }, func(f *fleet, n *node, dir string) {
		ada := f.join(n, "", 3*time.Second)
		ada.Start()
		ada.untilSaved()
		if aside, _ := os.ReadDir(filepath.Join(dir, "aside")); len(aside) > 0 || !strings.Contains(f.logged(), "Compact has a bug") {
			f.t.Errorf("set aside: %v", aside)
		}
	})
}
