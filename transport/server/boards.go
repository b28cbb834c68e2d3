package server

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"github.com/retick/retick/core/wire"
	"github.com/retick/retick/replay"
	"github.com/retick/retick/replay/board"
	"github.com/retick/retick/replay/board/post"
	"github.com/retick/retick/replay/board/ranking"
	"github.com/retick/retick/replay/builds/work"
	"github.com/retick/retick/replay/store"
	"github.com/retick/retick/transport"
	"github.com/retick/retick/transport/room"
	"github.com/retick/retick/transport/room/message"
)

const (
	// smallRequestBytes is room for a request to a board that has no replay. A larger one counts as an upload from its
	// first byte.
	smallRequestBytes = 16 << 10
	maxRequestValues  = 64
	// findTime is for the game to say what a board is.
	findTime = time.Second
)

var errNoBoard = reject(http.StatusNotFound, "This server has no such board.")

// boards is zero for a game that has none.
type boards struct {
	ledger  *ranking.Ledger
	finding *hook
}

func (s *Server) openBoards() error {
	if s.config.Boards == nil {
		return nil
	}
	logs, ok := s.config.Store.(store.Boards)
	if !ok {
		return errors.New("Boards need a Store that is also a store.Boards")
	}
	s.finding = newHook("Boards", findTime)
	s.ledger = ranking.New(logs, func(err error) { s.logLater(slog.LevelWarn, "trouble with a board", "error", err) })
	return nil
}

func (s *Server) logOf(name string) string { return ranking.LogName(s.config.Rules.Revision, name) }

// keepBoards reads the open boards before a player has to wait for that. Then it frees those that nobody looks at, and
// compacts the logs.
func (s *Server) keepBoards(ctx context.Context) {
	if s.ledger == nil {
		return
	}
	logs, _ := s.config.Store.(store.Boards).ListBoards(ctx) // Whoever asks for a board reports a failure.
	for _, log := range logs {
		if name, current := strings.CutPrefix(log, s.logOf("")); current {
			if found, err := s.findBoard(name); err == nil && !found.Closed {
				_, _ = s.standing(ctx, name, "", board.Query{})
			}
		}
	}
	s.repeat(ctx, pruneEvery, func(ctx context.Context) {
		s.ledger.Forget()
		if err := s.ledger.Compact(ctx); err != nil && ctx.Err() == nil {
			s.storeFailed("cannot tidy the boards", err)
		}
	})
}

func (s *Server) findBoard(name string) (board.Board, error) {
	if !board.IsName(name) {
		return board.Board{}, errNoBoard
	}
	found, err := callHook(s.lifetime, s, s.finding, "", func(context.Context) (board.Board, error) {
		if found, ok := s.config.Boards(name, time.Now()); ok {
			return found, nil
		}
		return board.Board{}, errNoBoard
	})
	if err != nil && !errors.Is(err, errNoBoard) {
		s.logLater(slog.LevelError, "cannot find a board", "board", name, "error", err)
		err = reject(http.StatusInternalServerError, "The game hit a fault in finding the board.")
	}
	return found, err
}

func (s *Server) standing(ctx context.Context, name, player string, query board.Query) (board.Standing, error) {
	ctx, cancel := context.WithTimeout(ctx, storeTime)
	defer cancel()
	standing, err := s.ledger.Standing(ctx, s.logOf(name), player, query)
	standing.UnixTime = time.Now().Unix()
	return standing, err
}

// serveBoard gives a part of a board to anybody, as JSON.
func (s *Server) serveBoard(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	found, err := s.findBoard(name)
	skip, badSkip := strconv.ParseUint(cmp.Or(r.FormValue("skip"), "0"), 10, 31)
	count, badCount := strconv.ParseUint(cmp.Or(r.FormValue("count"), "0"), 10, 31)
	if badSkip != nil || badCount != nil || count > board.MaxRows {
		err = reject(http.StatusBadRequest, "skip and count must be whole numbers, and count at most %d.", board.MaxRows)
	}
	var standing board.Standing
	if err == nil {
		standing, err = s.standing(r.Context(), name, "", board.Query{Skip: int(skip), Count: int(count)})
	}
	if err != nil {
		s.failBoardRequest(w, r, err)
		return
	}
	standing.Closed = found.Closed
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(standing)
}

func (s *Server) failBoardRequest(w http.ResponseWriter, r *http.Request, err error) {
	if rejected, ok := errors.AsType[*rejection](err); ok {
		http.Error(w, rejected.reason, rejected.status)
	} else if refusal, ok := errors.AsType[*transport.Refusal](err); ok && refusal.Cause == transport.Limited {
		http.Error(w, refusal.Message, http.StatusTooManyRequests)
	} else {
		if !ok && r.Context().Err() == nil {
			s.storeFailed("cannot read or write a board", err)
		}
		http.Error(w, refusalFor(err).Message, http.StatusServiceUnavailable)
	}
}

// serveBoardRequest answers a player's client.
func (s *Server) serveBoardRequest(w http.ResponseWriter, r *http.Request) {
	if !s.fromOurPages(r) {
		s.refuseOrigin(w, r)
		return
	}
	var answer post.Answer
	var err error
	answer.Standing, err = s.actOnBoard(w, r)
	if rejected, ok := errors.AsType[*rejection](err); ok && rejected.status < http.StatusInternalServerError && rejected.status != http.StatusBadRequest {
		answer.Refusal = rejected.reason
	} else if refusal, ok := errors.AsType[ranking.Refusal](err); ok {
		answer.Refusal = string(refusal)
	} else if err != nil {
		s.failBoardRequest(w, r, err)
		return
	}
	body, _ := wire.Marshal(&answer) // It is plain data.
	w.Header().Set("Content-Type", "application/octet-stream")
	_, _ = w.Write(body)
}

func (s *Server) actOnBoard(w http.ResponseWriter, r *http.Request) (standing board.Standing, err error) {
	name, address := r.PathValue("name"), s.client(r)
	found, err := s.findBoard(name)
	if err != nil {
		return standing, err
	}
	request, release, err := s.readBoardRequest(w, r, address)
	if err != nil {
		return standing, err
	}
	defer release()
	player, identity, err := s.playerOf(r.Context(), request, address)
	switch {
	case request.Replay == nil && !request.Withdraw:
		err = nil // Anybody may look.
	case err != nil:
	case request.Withdraw:
		ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), storeTime)
		defer cancel()
		err = s.ledger.Withdraw(ctx, s.logOf(name), player)
	default:
		shown := cmp.Or(room.CleanName(identity.Name), room.CleanName(request.Name), "Player")
		err = s.publish(r.Context(), name, found, ranking.Entry{Player: player, Name: shown, HighestFirst: found.HighestFirst}, request.Replay, address)
	}
	if err == nil {
		standing, err = s.standing(r.Context(), name, player, request.Query)
	}
	standing.Closed = found.Closed
	return standing, err
}

// readBoardRequest holds one with a replay to the limits of an upload, until release is called.
func (s *Server) readBoardRequest(w http.ResponseWriter, r *http.Request, address netip.Prefix) (request post.Request, release func(), err error) {
	parse := func(data []byte) error {
		if request = (post.Request{}); wire.UnmarshalFew(data, &request, maxRequestValues) != nil {
			return reject(http.StatusBadRequest, "The request is not one for a board.")
		}
		return nil
	}
	start, err := io.ReadAll(io.LimitReader(r.Body, smallRequestBytes))
	if err != nil {
		return request, nil, reject(http.StatusBadRequest, "The request did not arrive whole.")
	}
	if len(start) < smallRequestBytes {
		if err := parse(start); err != nil || request.Replay == nil {
			return request, func() {}, err
		}
	}
	release, refusal := s.guard.uploading.take(address)
	if refusal != nil {
		return request, nil, refusal
	}
	r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(start), r.Body))
	var data []byte
	if refusal := cmp.Or(s.guard.uploads.spend(address), s.guard.stored.check(address)); refusal != nil {
		err = refusal
	} else if data, err = s.readUpload(w, r); err == nil {
		err = parse(data)
	}
	if err != nil {
		release()
	}
	return request, release, err
}

// playerOf names a request's player as the store knows them: by identity, or else by a hash of their key.
func (s *Server) playerOf(ctx context.Context, request post.Request, address netip.Prefix) (player string, _ room.Identity, _ error) {
	if request.Credential == "" && request.Key == "" {
		return "", room.Identity{}, reject(http.StatusUnauthorized, "The request does not say who the player is.")
	}
	identity, refusal := s.identify(ctx, Applicant{Credential: request.Credential, Purpose: ToRank, Address: address.Addr()})
	switch {
	case refusal != nil && refusal.Cause != message.NotAdmitted:
		return "", identity, refusal
	case refusal != nil:
		return "", identity, reject(http.StatusUnauthorized, "%s", refusal.Message)
	case identity.ID != "":
		return "id:" + identity.ID, identity, nil
	case len(request.Key) < post.MinKeyLength:
		return "", identity, reject(http.StatusUnauthorized, "A player's key must have at least %d characters.", post.MinKeyLength)
	}
	sum := sha256.Sum256([]byte(request.Key))
	return fmt.Sprintf("key:%x", sum[:16]), identity, nil
}

func (s *Server) publish(ctx context.Context, name string, to board.Board, entry ranking.Entry, data []byte, address netip.Prefix) error {
	if to.Closed {
		return ranking.Refusal("This board has closed, and takes no more runs.")
	}
	var err error
	if entry.Run, err = s.judge(ctx, to, entry.Name, data); err != nil {
		return err
	}
	// A sender who goes away must not leave a replay without its row.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*storeTime)
	defer cancel()
	return s.ledger.Add(ctx, s.logOf(name), entry, func(id string) error {
		if err := s.checkUploadSpace(ctx); err != nil {
			return err
		}
		s.guard.chargeReplay(address, entry.Run.Replay)
		s.metrics.replays.WithLabelValues("board").Inc()
		return s.config.Store.PutReplay(ctx, id, entry.Run.Replay)
	})
}

// judge has a worker rerun a replay first, since the board's own code is only in this process, where rules that never
// return could not be stopped. Before that it makes the checks that cost nothing.
func (s *Server) judge(ctx context.Context, by board.Board, name string, data []byte) (board.Run, error) {
	var sent *replay.Replay
	err := s.askBoard(func(func() error) (err error) {
		if sent, err = replay.Parse(data); err != nil {
			return err
		}
		return by.CheckSpec(sent.Spec)
	})
	if err != nil {
		return board.Run{}, err
	}
	if _, err := s.verify(ctx, data, todaysBuild); err != nil {
		rejected, ok := errors.AsType[*rejection](err)
		if ok && rejected.status == http.StatusUnprocessableEntity && sent.Spec.Build != "" && sent.Spec.Build != s.build {
			err = ranking.Refusal("The game has been updated since this run was made, and the board takes only runs that today's rules rerun.")
		}
		return board.Run{}, err
	}
	judged := make(chan board.Run, 1)
	err = inTurn(ctx, s.verifying, func() error {
		return s.askBoard(func(progress func() error) error {
			run, err := by.Judge(s.config.Rules, sent, board.Judging{Name: name, Build: s.build, Progress: progress})
			judged <- run
			return err
		})
	})
	if err != nil {
		return board.Run{}, err
	}
	return <-judged, nil
}

// askBoard runs the game's code where it can be given up, and makes a refusal of its error.
func (s *Server) askBoard(ask func(progress func() error) error) error {
	j := job{Limit: s.limits.VerifyTime}
	out, err := s.superviseJob(j, func(bool) {}, func(j job, alive func()) (out outcome) {
		defer work.Contain(&out)
		deadline := time.Now().Add(j.Limit)
		err := ask(func() error {
			if alive(); time.Now().After(deadline) {
				return fmt.Errorf("it takes longer to rerun than the server's limit of %v", j.Limit)
			}
			return nil
		})
		if err != nil {
			out.Problem = err.Error()
		}
		return out
	})
	switch {
	case err != nil || out.Stack != "":
		s.reportJob("the game's code failed in judging a run", fmt.Sprint(cmp.Or(err, errors.New(out.Problem))), cmp.Or(out.Stack, stackOf(err)))
		return reject(http.StatusInternalServerError, "The game hit a fault in judging the run.")
	case out.Problem != "":
		return ranking.Refusal(fmt.Sprintf("The board does not take this run: %.300s.", out.Problem))
	}
	return nil
}
