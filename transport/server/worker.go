package server

// A worker is this program started again, for one job. It reads a job, prints jobBegun, and at the end prints jobDone
// and the outcome. Both are in gob. The program's own code may print in between, and may still be running beside the
// job. A worker ends when its standard input does, so it never outlives its server.

import (
	"bufio"
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"os/signal"
	"regexp"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/retick/retick/core"
	"github.com/retick/retick/replay/preview"
)

const (
	workerVariable    = "RETICK_WORKER"
	jobBegun, jobDone = "retick: a worker has begun its job\n", "retick: a worker has done its job\n"
	// idleJob only waits for its Limit, which is maxIdle at most.
	idleJob, maxIdle = "idle", 2 * time.Second
	// workerStartTime is for the program's main to reach NewWorkers. After a failure, none is tried for workerRetry.
	workerStartTime, workerRetry = 10 * time.Second, time.Minute
	// workerStackBytes makes an overflow quick.
	workerStackBytes, workerMemoryBytes = 128 << 20, 1 << 30
	// keptOutputBytes of a worker's standard error are searched for its last words, of which loggedStackBytes are logged.
	keptOutputBytes, loggedStackBytes = 64 << 10, 8 << 10
)

var (
	errNoWorker     = errors.New("there is no worker")
	errWorkerKilled = errors.New("the worker was killed from outside")
	lastWords       = regexp.MustCompile(`(?m)^(fatal error|panic): .*`)
)

// Workers verify uploads and saved matches, and make previews, in child processes. There, rules that never return or that overflow the
// stack cost only that one request.
type Workers struct {
	path string
	// file is the program as it was at the start, where its path may come to name another build.
	file os.FileInfo
	// retryAt is in Unix seconds.
	retryAt atomic.Int64
}

// NewWorkers returns a value for [Config.Workers]. A worker is this program, started again with the same arguments,
// and in it NewWorkers does the work and exits. So call it in main before opening any file or port, with the rules and
// the preview, if any, of the Config.
func NewWorkers(rules *core.Rules, preview preview.Func) *Workers {
	if os.Getenv(workerVariable) != "" {
		if err := serveJob(game{rules, preview}); err != nil {
			exitWorker(err.Error())
		}
		os.Exit(0)
	}
	if runtime.GOOS == "linux" {
		return &Workers{path: "/proc/self/exe"}
	}
	// A failure here shows when the first worker is started.
	path, _ := os.Executable()
	file, _ := os.Stat(path)
	return &Workers{path: path, file: file}
}

func serveJob(g game) error {
	// These go to a whole group of processes, and it is for the server to say what becomes of the job.
	signal.Ignore(os.Interrupt, syscall.SIGTERM)
	runtime.GOMAXPROCS(1)
	debug.SetMaxStack(workerStackBytes)
	var j job
	if err := gob.NewDecoder(os.Stdin).Decode(&j); err != nil {
		return err
	}
	if _, err := os.Stdout.WriteString(jobBegun); err != nil {
		return err
	}
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin) // An error is as good as the end.
		exitWorker("the job was called off")
	}()
	go func() {
		for memoryInUse() < workerMemoryBytes {
			time.Sleep(lookEvery)
		}
		exitWorker(fmt.Sprintf("more than %d MiB of memory", workerMemoryBytes>>20))
	}()
	var out outcome
	if j.Kind == idleJob {
		time.Sleep(j.Limit)
	} else {
		progress := func() {}
		if j.Stall > 0 {
			stalled := time.AfterFunc(j.Stall, func() { exitWorker(fmt.Sprint("no progress for ", j.Stall)) })
			progress = func() { stalled.Reset(j.Stall) }
		}
		out = g.do(j, progress)
	}
	// It goes in one write, so that nothing which the program prints gets into it.
	answer := bytes.NewBufferString(jobDone)
	if err := gob.NewEncoder(answer).Encode(out); err != nil {
		return err
	}
	_, err := answer.WriteTo(os.Stdout)
	return err
}

func exitWorker(why string) {
	fmt.Fprintln(os.Stderr, "\nfatal error:", why)
	_ = pprof.Lookup("goroutine").WriteTo(os.Stderr, 1) // There is nobody else to tell.
	os.Exit(1)
}

// runInWorker returns errNoWorker if the program cannot do jobs that way.
func (s *Server) runInWorker(ctx context.Context, j job) (outcome, error) {
	w := s.config.Workers
	if w == nil || time.Now().Unix() < w.retryAt.Load() {
		return outcome{}, errNoWorker
	}
	start := time.Now()
	out, err := w.run(ctx, j)
	if died(err) {
		// The job is to blame only if a worker lives as long without it. Something that main has started may have failed.
		switch _, idle := w.run(ctx, job{Kind: idleJob, Limit: min(2*time.Since(start), maxIdle)}); {
		case died(idle):
			err = fmt.Errorf("%w: the program ends even with nothing to do (%s): %.300s", errNoWorker, idle.Error(), stackOf(idle))
		case errors.Is(idle, errNoWorker):
			err = idle
		}
	}
	if errors.Is(err, errNoWorker) {
		w.retryAt.Store(time.Now().Add(workerRetry).Unix())
		s.logLater(slog.LevelWarn, "cannot start a worker, so replays are checked in the server's own process", "error", err)
	}
	return out, err
}

func died(err error) bool {
	fault, faulted := errors.AsType[*faultError](err)
	return faulted && !fault.stuck
}

func (w *Workers) run(ctx context.Context, j job) (out outcome, err error) {
	if w.file != nil {
		if now, err := os.Stat(w.path); err != nil || !os.SameFile(now, w.file) || !now.ModTime().Equal(w.file.ModTime()) {
			return out, fmt.Errorf("%w: the program has been replaced since it started", errNoWorker)
		}
	}
	running, callOff := context.WithCancel(ctx)
	defer callOff()
	var output tail
	cmd := exec.CommandContext(running, w.path)
	cmd.Args, cmd.Env, cmd.Stderr = os.Args, append(os.Environ(), workerVariable+"=1"), &output
	stdin, inErr := cmd.StdinPipe()
	stdout, outErr := cmd.StdoutPipe()
	// The worker gets a moment to say where it is.
	cmd.Cancel, cmd.WaitDelay = func() error { return stdin.Close() }, 2*time.Second
	if err = errors.Join(inErr, outErr); err == nil {
		err = cmd.Start()
	}
	if ctx.Err() != nil && err != nil {
		return out, ctx.Err()
	} else if err != nil {
		return out, fmt.Errorf("%w: %w", errNoWorker, err)
	}

	limit := time.AfterFunc(workerStartTime, callOff)
	answer := bufio.NewReader(stdout)
	go func() { _ = gob.NewEncoder(stdin).Encode(j) }() // If this fails, the job is not begun.
	begun := skipPast(jobBegun, answer) == nil
	if begun = limit.Stop() && begun; begun {
		limit.Reset(j.patience())
		if err = skipPast(jobDone, answer); err == nil {
			err = gob.NewDecoder(answer).Decode(&out)
		}
	}
	exit := cmd.Wait()
	timedOut := !limit.Stop()
	switch {
	case begun && err == nil:
		return out, nil
	case ctx.Err() != nil:
		return out, ctx.Err()
	case !begun:
		return out, fmt.Errorf("%w: the program did not get as far as server.NewWorkers (%s): %.300s", errNoWorker, cmd.ProcessState, output)
	case timedOut:
		return out, stuckAfter(j.patience(), output.fault(exit).stack)
	case !cmd.ProcessState.Exited():
		return out, errWorkerKilled
	}
	return out, output.fault(exit)
}

// skipPast passes over whatever the program's own code prints before a mark.
func skipPast(mark string, from *bufio.Reader) error {
	for {
		line, err := from.ReadString('\n')
		if err != nil || strings.HasSuffix(line, mark) {
			return err
		}
	}
}

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(data []byte) (int, error) {
	*t = append(*t, data...)
	*t = (*t)[max(len(*t)-keptOutputBytes, 0):]
	return len(data), nil
}

func (t *tail) fault(exit error) *faultError {
	text := string(*t)
	what, stack := fmt.Sprint(exit), text[max(len(text)-loggedStackBytes, 0):]
	if at := lastWords.FindStringIndex(text); at != nil {
		what, stack = text[at[0]:at[1]], text[at[1]:min(at[1]+loggedStackBytes, len(text))]
	}
	return &faultError{what: "the game's code ended its process: " + what, stack: strings.TrimSpace(stack)}
}
