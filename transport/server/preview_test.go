package server_test

import (
	"context"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport/server"
)

func TestLongPreviewsHoldUpNoOtherLink(t *testing.T) {
	const work, longRaces = 4200 * time.Millisecond, 8
	var made atomic.Int32
	slow := newFaultyGame(func(fault) {
		made.Add(1)
		time.Sleep(work)
	})
	inVirtualTime(t, slow.configure, func(t *testing.T, v *virtualRig) {
		var ids []string
		for i := range longRaces {
			ids = append(ids, v.upload(script{Ticks: 40_000 + core.Tick(i), Preview: hang}.recorded(t)).want(t, http.StatusCreated).body)
		}
		// This one is short, and slow all the same.
		ids = append(ids, v.upload(script{Ticks: 6, Preview: hang}.recorded(t)).body)
		short := v.upload(script{Ticks: 5}.recorded(t)).body
		pictures := make(chan answer)
		for _, id := range ids {
			go func() { pictures <- v.get("/previews/" + id + ".png") }()
		}
		time.Sleep(time.Millisecond)

		start := time.Now()
		v.get("/w/"+short).want(t, http.StatusOK, "A countdown")
		v.get("/previews/"+short+".png").want(t, http.StatusOK, "PNG")
		v.upload(script{Ticks: 7}.recorded(t)).want(t, http.StatusCreated)
		if waited := time.Since(start); waited > 0 {
			t.Errorf("they waited %v", waited)
		}
		v.get("/w/"+ids[0]).want(t, http.StatusOK, "Watch a", "/previews/"+ids[0]+".png")
		if waited := time.Since(start); waited > 2*time.Second {
			t.Errorf("the long race's own page waited %v", waited)
		}
		for range ids {
			(<-pictures).want(t, http.StatusOK, "PNG")
		}
		v.get("/w/"+ids[0]).want(t, http.StatusOK, "A countdown")
		if int(made.Load()) != len(ids) {
			t.Errorf("%d previews were made", made.Load())
		}
	})
}

func TestAPreviewThatFailsCostsOnlyItsOwnPicture(t *testing.T) {
	for f, logged := range map[fault]string{panics: "the script asked for this", hang: "has not returned after 1m1s"} {
		t.Run(string(f), func(t *testing.T) {
			inVirtualTime(t, nil, func(t *testing.T, v *virtualRig) {
				id := v.upload(script{Ticks: 5, Preview: f}.recorded(t)).body
				v.get("/w/"+id).want(t, http.StatusOK, "Watch a")
				time.Sleep(time.Minute)
				v.get("/previews/"+id+".png").want(t, http.StatusNotFound)
				if page := v.get("/w/" + id).body; strings.Contains(page, "og:image") {
					t.Errorf("the page is %s", page)
				}
				v.wantLogged(logged)
				if lines := v.timesLogged(`level=ERROR msg="a preview was given up" replay=` + id); lines != 1 {
					t.Errorf("it was tried %d times", lines)
				}
			})
		})
	}
}

// brittle panics at one read of a replay, when its count reaches zero.
type brittle struct {
	store.Store
	readsLeft *atomic.Int32
}

func (b brittle) Replay(ctx context.Context, id string) ([]byte, error) {
	if b.readsLeft.Add(-1) == 0 {
		panic("the store has a bug")
	}
	return b.Store.Replay(ctx, id)
}

func TestAPanicInTheStoreDuringAPreviewCostsOneRequest(t *testing.T) {
	var readsLeft atomic.Int32
	inVirtualTime(t, func(c *server.Config) { c.Store = brittle{c.Store, &readsLeft} }, func(t *testing.T, v *virtualRig) {
		picture := "/previews/" + v.upload(script{Ticks: 5}.recorded(t)).body + ".png"
		readsLeft.Store(2) // The first is the request's own.
		v.get(picture).want(t, http.StatusServiceUnavailable)
		v.wantLogged("the store has a bug")
		v.get(picture).want(t, http.StatusOK, "PNG")
	})
}
