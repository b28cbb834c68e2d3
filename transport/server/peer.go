package server

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
)

// peerRequest is a question to another server of the cluster, which answers in JSON.
type peerRequest struct {
	method, url    string
	header         http.Header
	body           []byte
	maxAnswerBytes int64
}

func (p peerRequest) ask(ctx context.Context, answer any) error {
	request, err := http.NewRequestWithContext(ctx, p.method, p.url, bytes.NewReader(p.body))
	if err != nil {
		return err
	}
	maps.Copy(request.Header, p.header)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("it answered with status %d", response.StatusCode)
	}
	return json.NewDecoder(io.LimitReader(response.Body, p.maxAnswerBytes)).Decode(answer)
}
