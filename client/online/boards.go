package online

import (
	"context"
	"crypto/rand"
	"errors"
	"net/url"

	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/replay/board"
	"github.com/retick/retick/replay/board/post"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room/message"
)

// BoardReply is called once, by a later update, with a board as it stands. If the error is a *transport.Refusal, asking
// again is no use.
type BoardReply func(board.Standing, error)

// ReadBoard fetches some rows of one of the server's boards, and the player's own.
func (c *Client) ReadBoard(name string, query board.Query, reply BoardReply) {
	c.askBoard(name, post.Request{Query: query}, reply)
}

// Publish puts a run on a board for anybody to see and watch, under a player's name, once the server has rerun it. It
// takes the place of the player's last.
func (c *Client) Publish(name string, file []byte, player string, reply BoardReply) {
	if lasting := c.options.Platform.Lasting(); lasting.Bytes(c.boardKey()) == nil {
		lasting.SetBytes(c.boardKey(), []byte(rand.Text()))
	}
	c.askBoard(name, post.Request{Replay: file, Name: player}, reply)
}

// Withdraw takes the player's row off a board, and deletes its replay from the server.
func (c *Client) Withdraw(name string, reply BoardReply) {
	c.askBoard(name, post.Request{Withdraw: true}, reply)
}

// boardKey holds the secret by which a server that admits nobody by name knows this browser's rows. Each server has its
// own, so that none can act as the player on another.
func (c *Client) boardKey() string { return "boards " + c.server }

func (c *Client) askBoard(name string, request post.Request, reply BoardReply) {
	address, platform := c.server+post.Path+url.PathEscape(name), c.options.Platform
	request.Key = string(platform.Lasting().Bytes(c.boardKey()))
	credential := c.Credential()
	c.requests.run(func(ctx context.Context) (_ []byte, err error) {
		// Anybody may look.
		if request.Credential, err = credential.Get(ctx); err != nil && (request.Replay != nil || request.Withdraw) {
			return nil, err
		}
		body, err := wire.Marshal(&request)
		if err != nil {
			return nil, err
		}
		return platform.Post(ctx, address, "", body)
	}, func(body []byte, err error) {
		var answer post.Answer
		if err == nil && wire.Unmarshal(body, &answer) != nil {
			err = errors.New("the server's answer is not one that this version can use")
		} else if answer.Refusal != "" {
			err = &transport.Refusal{Cause: message.Invalid, Message: answer.Refusal}
		}
		reply(answer.Standing, err)
	})
}
