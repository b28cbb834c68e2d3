package server_test

import (
	"encoding/binary"
	"hash/crc32"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/sim"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/internal/tally"
	"github.com/retick/retick/transport/server"
)

func (r *rig) stored() []string {
	paths, _ := filepath.Glob(filepath.Join(r.dir, "replays", "*.rtk"))
	return paths
}

func (r *rig) timesLogged(text string) int {
	r.logMutex.Lock()
	defer r.logMutex.Unlock()
	return strings.Count(r.log.String(), text)
}

func noise(size int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return data
}

// withHeader returns a replay whose header is changed and whose checks all pass.
func withHeader(t *testing.T, file []byte, change func(*replay.Header)) []byte {
	const preamble, head, check = 10, 9, 4
	parsed, err := replay.Parse(file)
	must(t, err)
	change(&parsed.Header)
	encoded, err := wire.Marshal(&parsed.Header)
	must(t, err)
	checked := func(data []byte) []byte { return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)) }
	payload := append(binary.AppendUvarint(nil, uint64(len(encoded))), encoded...)
	rest := file[preamble+head+check+int(binary.LittleEndian.Uint32(file[preamble+1:])):]
	return slices.Concat(file[:preamble], checked(binary.LittleEndian.AppendUint32([]byte{'H'}, uint32(len(payload)))), checked(payload), rest)
}

// raceWithOwnTrack is a fixture that needs its asset.
func raceWithOwnTrack(t *testing.T) []byte {
	paths, err := replay.Find("../../fixtures")
	must(t, err)
	for _, path := range paths {
		data, err := os.ReadFile(path)
		must(t, err)
		if race, err := replay.Parse(data); err == nil && len(race.Spec.Assets) > 0 {
			return data
		}
	}
	t.Fatal("no fixture has an asset")
	return nil
}

func TestAPaddedUploadIsRefused(t *testing.T) {
	t.Parallel()
	// Each suspect asset costs a rerun of the race, and the answer must not depend on the machine's speed.
	r := newRig(t, func(c *server.Config) { c.Rules, c.Limits.VerifyTime = sim.Game.Rules, time.Hour })
	race := raceWithOwnTrack(t)
	for name, pad := range map[string]func(*replay.Header){
		"an unused asset": func(h *replay.Header) { h.Spec.Assets = append(h.Spec.Assets, noise(7_900_000)) },
		"many small ones": func(h *replay.Header) {
			for i := range 15 {
				h.Spec.Assets = append(h.Spec.Assets, noise(2000+i))
			}
		},
		"the used one, over and over": func(h *replay.Header) { h.Spec.Assets = slices.Repeat(h.Spec.Assets, 16) },
		"a field's name":              func(h *replay.Header) { h.Input[0].Name = string(noise(1 << 20)) },
	} {
		if got := r.upload(withHeader(t, race, pad)); got.status != http.StatusUnprocessableEntity || !strings.Contains(got.body, "it is padded with") {
			t.Errorf("%s: %d %s", name, got.status, got.body)
		}
	}
	if len(r.stored()) > 0 {
		t.Errorf("stored: %v", r.stored())
	}
	r.upload(race).want(t, http.StatusCreated)
}

func TestALargeAssetThatTheMatchNeedsIsNoPadding(t *testing.T) {
	t.Parallel()
	type setup struct {
		Skin core.AssetID `msgpack:"skin"`
	}
	type level struct{ size core.Tick }
	// The level goes by position and is missed only at the end. The skin is named, and only a client looks at it.
	game := core.Must(core.NewLoadedGame(core.Info{Name: "levels", Revision: 1, MaxSeats: 1},
		func(_ core.Revision, _ setup, assets core.Assets) (*level, error) {
			return &level{core.Tick(len(assets[0]))}, nil
		},
		func(*level, core.Opening) countdown { return countdown{200} },
		func(state *countdown, l *level, _ *core.Frame[tally.Input]) {
			if state.TicksLeft--; state.TicksLeft == 0 {
				state.TicksLeft -= l.size
			}
		},
		func(state *countdown) bool { return state.TicksLeft <= 0 }))
	skin := noise(100_001)
	spec, err := game.Spec(1, 1, setup{core.AssetIDOf(skin)}, noise(100_000), skin)
	must(t, err)
	match, err := game.Start(spec)
	must(t, err)
	file, err := replay.Record(match, func(*core.PackedFrame) error { return nil })
	must(t, err)
	r := newRig(t, func(c *server.Config) { c.Rules = game.Rules })
	r.get("/replays/"+r.upload(file).want(t, http.StatusCreated).body+".rtk").want(t, http.StatusOK, string(file))
}

func fullOfCommands(t *testing.T) []byte {
	spec, err := tally.Game.Spec(1, 1, tally.Setup{Ticks: 100})
	must(t, err)
	match, err := tally.Game.Start(spec)
	must(t, err)
	data := noise(100 * core.MaxCommandBytes)
	file, err := replay.Record(match, func(frame *core.PackedFrame) error {
		frame.Marks.Set(0, core.Present)
		frame.Commands, data = []core.Command{{Data: data[:core.MaxCommandBytes]}}, data[core.MaxCommandBytes:]
		return nil
	})
	must(t, err)
	return file
}

func TestAnAcceptCommandThatNeverReturnsHoldsUpNoOtherUpload(t *testing.T) {
	mended := make(chan chan struct{}, 1)
	hangs := func(c *server.Config) {
		forGood := make(chan struct{})
		mended <- forGood
		c.Rules, c.Lobby, c.Netcode.AcceptCommand = tally.Game.Rules, nil, func([]byte) bool {
			<-forGood
			return true
		}
	}
	inVirtualTime(t, hangs, func(t *testing.T, v *virtualRig) {
		defer close(<-mended)
		v.upload(fullOfCommands(t)).want(t, http.StatusRequestEntityTooLarge, "longer to verify")
		v.wantLogged("an upload was given up")
		v.upload(recorded(t, 1)).want(t, http.StatusCreated)
	})
}

func TestAnUploadPaddedWithCommandsIsRefused(t *testing.T) {
	t.Parallel()
	file := fullOfCommands(t)
	strict := newRig(t, func(c *server.Config) { c.Netcode.AcceptCommand = func(data []byte) bool { return len(data) == 1 } })
	strict.upload(file).want(t, http.StatusUnprocessableEntity, "padded with commands")
	newRig(t, nil).upload(file).want(t, http.StatusCreated)
}

func TestAWastefulFileIsStoredCompact(t *testing.T) {
	t.Parallel()
	r, journal := newRig(t, nil), recorded(t, 100_000)
	compact, err := replay.Compact(journal)
	must(t, err)
	id := r.upload(journal).want(t, http.StatusCreated).body
	if r.get("/replays/"+id+".rtk").body != string(compact) || r.upload(journal).body != id || r.upload(compact).body != id {
		t.Errorf("stored: %v", r.stored())
	}
}

func TestAFileIsStoredOnce(t *testing.T) {
	t.Parallel()
	r, p, file := newRig(t, nil), newParty(t), recorded(t, 100)
	var senders sync.WaitGroup
	var ids [3]string
	for i := range ids {
		senders.Go(func() { ids[i] = r.upload(file).body })
	}
	senders.Wait()
	client := p.join(r.dialer(transport.WebSocket), "", tally.Setup{Ticks: 5})
	client.Start()
	played := p.result(client).Replay
	if ids != [3]string{ids[0], ids[0], ids[0]} || r.upload([]byte(r.get("/replays/"+played+".rtk").body)).body != played {
		t.Errorf("ids: %v", ids)
	}

	// A link that is handed out again lasts as long as a new one.
	r.stop()
	path, lastYear := filepath.Join(r.dir, "replays", ids[0]+".rtk"), time.Now().AddDate(-1, 0, 0)
	must(t, os.Chtimes(path, lastYear, lastYear))
	r.start()
	r.upload(file).want(t, http.StatusCreated, ids[0])
	if info, err := os.Stat(path); err != nil || info.ModTime().Equal(lastYear) || len(r.stored()) != 2 {
		t.Errorf("stored: %v, error %v", r.stored(), err)
	}
	if sameSize := recorded(t, 101); len(sameSize) != len(file) || r.upload(sameSize).want(t, http.StatusCreated).body == ids[0] {
		t.Error("a file of the same size was taken for the same file")
	}
}

func TestAStoreThatCannotFindByContentsStoresAFileOnceToo(t *testing.T) {
	t.Parallel()
	r, file := newRig(t, func(c *server.Config) { c.Store = struct{ store.Store }{c.Store} }), recorded(t, 100)
	r.upload(file).want(t, http.StatusCreated, r.upload(file).body)
	if len(r.stored()) != 1 {
		t.Errorf("stored: %v", r.stored())
	}
}

func TestAFullStoreIsLoggedEachHour(t *testing.T) {
	inVirtualTime(t, func(c *server.Config) { c.Limits.StoreBytes = 5000 }, func(t *testing.T, v *virtualRig) {
		first := script{Ticks: 1}.recorded(t)
		id := v.upload(first).want(t, http.StatusCreated).body
		for hour := range 2 {
			for range 3 {
				v.upload(script{Ticks: 2}.recorded(t)).want(t, http.StatusInsufficientStorage, "size limit")
			}
			time.Sleep(time.Hour)
			if lines := v.timesLogged(`level=ERROR msg="the store is four fifths full`); lines != hour+1 {
				t.Errorf("%d lines after %d hours", lines, hour+1)
			}
		}
		v.upload(first).want(t, http.StatusCreated, id)
	})
}

func TestDeletingAReplayWithdrawsAllOfItsLink(t *testing.T) {
	t.Parallel()
	r, file := newRig(t, harmless.configure), script{Ticks: 5}.recorded(t)
	id := r.upload(file).body
	r.get("/w/"+id).want(t, http.StatusOK, "A countdown", "og:image")
	copies := map[string]string{}
	for _, path := range []string{"/previews/" + id + ".png", "/replays/" + id + ".rtk"} {
		header := r.get(path).want(t, http.StatusOK).header
		if copies[path] = header.Get("ETag"); header.Get("Cache-Control") != "no-cache" {
			t.Errorf("a cache may serve %s without asking: %v", path, header)
		}
		r.get(path, "If-None-Match", copies[path]).want(t, http.StatusNotModified)
	}

	must(t, os.Remove(r.stored()[0]))
	// Whoever has the file can share it anew, but not bring the old link back.
	r.upload(file).want(t, http.StatusCreated)
	for path, tag := range copies {
		r.get(path, "If-None-Match", tag).want(t, http.StatusNotFound)
	}
	if page := r.get("/w/" + id).body; strings.Contains(page, "A countdown") || strings.Contains(page, "og:image") {
		t.Errorf("the page is %s", page)
	}
}
