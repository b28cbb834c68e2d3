package server

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/retick/retick/replay/store"
)

// twoNodes is a store that lists a second server, and the network to that one.
type twoNodes struct {
	store.Store
	state string
}

func (*twoNodes) Nodes(context.Context) ([]string, error) {
	return []string{"http://here.test", "http://there.test"}, nil
}

func (n *twoNodes) RoundTrip(r *http.Request) (*http.Response, error) {
	switch n.state {
	case "slow":
		<-r.Context().Done()
		return nil, r.Context().Err()
	case "dead":
		return nil, errors.New("connection refused")
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader("{}"))}, nil
}

func TestANodeKeepsItsShareOfTheQueueThroughOneLateAnswer(t *testing.T) {
	nodes, usual := &twoNodes{}, http.DefaultClient.Transport
	http.DefaultClient.Transport = nodes
	defer func() { http.DefaultClient.Transport = usual }()
	synctest.Test(t, func(t *testing.T) {
		s := &Server{config: Config{Store: nodes, NodeURL: "http://here.test"}}
		for i, step := range []struct {
			state  string
			shares bool
		}{{"slow", false}, {"well", true}, {"slow", true}, {"well", true}, {"slow", true}, {"slow", false}, {"well", true}, {"dead", false}} {
			nodes.state = step.state
			time.Sleep(freshFor)
			if urls := s.queueNodes(s.askOthers(t.Context())); slices.Contains(urls, "http://there.test") != step.shares {
				t.Errorf("at question %d, to a node that is %s, the rooms go to %v", i, step.state, urls)
			}
		}
	})
}
