package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/retick/retick/core"
	"github.com/retick/retick/gate/internal/job"
	"github.com/retick/retick/gate/internal/target"
	"github.com/retick/retick/replay"
)

// A recording is one file under test.
type recording struct {
	path      string
	data      []byte
	checksums []core.Checksum
	refused   bool
}

// A trial is one target's work.
type trial struct {
	name  string
	build func() (*target.Runner, error)
	// results has one entry for each recording that the runner got to, and err says why there are no more.
	results []*job.Result
	err     error
}

// A run is one call of [Run].
type run struct {
	options    Options
	recordings []*recording
	trials     []*trial
	native     *trial // it compares snapshots, whether or not it was asked for

	mutex sync.Mutex
	done  int
}

// Run reruns the replays on the targets. An error means that the gate could not
// start, or was cancelled; whether it passed is in the report.
func Run(ctx context.Context, options Options) (*Report, error) {
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	targets, err := options.targets()
	if err != nil {
		return nil, err
	}
	report := &Report{BadFiles: []BadFile{}, Targets: []TargetReport{}}
	r := &run{options: options}
	if err := r.read(report); err != nil {
		return nil, err
	}
	if len(r.recordings) == 0 {
		return report, nil
	}
	source, err := target.Open(ctx, options.Runner, options.sourceDirs())
	if err != nil {
		return nil, err
	}
	defer source.Close()

	for _, t := range target.All() {
		next := &trial{name: t.Name, build: sync.OnceValues(func() (*target.Runner, error) { return source.Build(ctx, t) })}
		if t.Name == target.Native {
			r.native = next
		}
		if slices.ContainsFunc(targets, func(chosen target.Target) bool { return chosen.Name == t.Name }) {
			r.trials = append(r.trials, next)
		}
	}
	r.eachTrial(func(_ int, t *trial) { r.rerun(ctx, t) })
	r.setAsideRefused(report)
	if report.Replays > 0 {
		report.Targets = make([]TargetReport, len(r.trials))
		r.eachTrial(func(i int, t *trial) { report.Targets[i] = r.judge(ctx, t) })
		report.Verdict = r.verdict(report)
		if options.Sync {
			report.SyncFaults = r.syncTest(ctx)
		}
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	report.OK = len(report.BadFiles)+len(report.SyncFaults) == 0 && !slices.ContainsFunc(report.Targets, func(t TargetReport) bool {
		return t.Status == Fail || t.Status == Unavailable && len(options.Targets) > 0
	})
	return report, nil
}

func (r *run) read(report *Report) error {
	paths, err := replay.Find(r.options.Paths...)
	if err != nil {
		return err
	}
	if len(paths) == 0 {
		return errors.New("the gate needs a replay, or a folder of them")
	}
	for _, path := range paths {
		if recorded, err := readRecording(path); err != nil {
			report.BadFiles = append(report.BadFiles, BadFile{path, err.Error()})
		} else {
			r.recordings = append(r.recordings, recorded)
		}
	}
	return nil
}

func readRecording(path string) (*recording, error) {
	data, err := replay.ReadFile(path)
	if err != nil {
		return nil, err
	}
	parsed, err := replay.Parse(data)
	if err != nil {
		return nil, err
	}
	return &recording{path: path, data: data, checksums: parsed.Checksums}, parsed.CheckComplete()
}

func (r *run) eachTrial(do func(int, *trial)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, t := range r.trials {
		group.Go(func() error { do(i, t); return nil })
	}
	_ = group.Wait()
}

// rerun has a target compute the checksums of every recording. Its build counts as one unit of progress.
func (r *run) rerun(ctx context.Context, t *trial) {
	runner, err := t.build()
	r.advance(1)
	if err == nil {
		jobs := make([]job.Job, len(r.recordings))
		for i, recorded := range r.recordings {
			jobs[i].Replay = recorded.data
		}
		err = runner.Do(ctx, jobs, r.options.Timeout, func(result *job.Result) {
			t.results = append(t.results, result)
			r.advance(1)
		})
		if err != nil && len(t.results) < len(jobs) {
			err = fmt.Errorf("%s: %w", r.recordings[len(t.results)].path, err)
		}
	}
	t.err = err
	r.advance(len(r.recordings) - len(t.results))
}

func (r *run) advance(units int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.done += units
	if r.options.Progress != nil {
		r.options.Progress(r.done, len(r.trials)*(1+len(r.recordings)))
	}
}

// setAsideRefused counts as bad a file that every target refuses for the same
// cause, such as a replay of another game: that says nothing about a target.
func (r *run) setAsideRefused(report *Report) {
	for i, recorded := range r.recordings {
		var causes []string
		for _, t := range r.trials {
			if i >= len(t.results) {
				continue
			}
			if result := t.results[i]; result.Panicked {
				causes = append(causes, "")
			} else {
				causes = append(causes, result.Error)
			}
		}
		if causes = slices.Compact(causes); len(causes) == 1 && causes[0] != "" {
			recorded.refused = true
			report.BadFiles = append(report.BadFiles, BadFile{recorded.path, causes[0]})
		} else {
			report.Replays++
			report.Checksums += len(recorded.checksums)
		}
	}
}

// syncTest returns the text of each fault. It runs in a runner so that it too tests the source as it is now.
func (r *run) syncTest(ctx context.Context) []string {
	recordings := slices.DeleteFunc(slices.Clone(r.recordings), func(recorded *recording) bool { return recorded.refused })
	// Each match is tested against itself, so the replays can be shared out among processes.
	shares := min(len(recordings), runtime.GOMAXPROCS(0))
	found := make([][]string, shares)
	var group sync.WaitGroup
	for i := range shares {
		share := recordings[i*len(recordings)/shares : (i+1)*len(recordings)/shares]
		group.Go(func() { found[i] = r.syncFaults(ctx, share) })
	}
	group.Wait()
	// A runner that cannot be built fails every share alike.
	return append([]string{}, slices.Compact(slices.Concat(found...))...)
}

func (r *run) syncFaults(ctx context.Context, recordings []*recording) []string {
	jobs := make([]job.Job, len(recordings))
	for i, recorded := range recordings {
		jobs[i] = job.Job{Replay: recorded.data, Sync: true}
	}
	results, err := r.do(ctx, r.native, jobs)
	var faults []string
	for i, result := range results {
		if result.Error != "" {
			faults = append(faults, recordings[i].path+": "+result.Error)
		}
	}
	if err != nil {
		faults = append(faults, "it did not run to its end: "+err.Error())
	}
	return faults
}

// matched counts the leading checksums of a result that are the recorded ones.
func (rec *recording) matched(result *job.Result) int {
	n := 0
	for n < min(len(rec.checksums), len(result.Checksums)) && rec.checksums[n] == result.Checksums[n] {
		n++
	}
	return n
}

func (rec *recording) reproducedBy(result *job.Result) bool {
	return result.Error == "" && slices.Equal(rec.checksums, result.Checksums)
}

func (r *run) judge(ctx context.Context, t *trial) TargetReport {
	report := TargetReport{Name: t.name, Status: Pass}
	var suspects []*suspect
	for i, result := range t.results {
		recorded := r.recordings[i]
		if recorded.refused {
			continue
		}
		matched := recorded.matched(result)
		report.Matched += matched
		if !recorded.reproducedBy(result) {
			suspects = append(suspects, r.newSuspect(i, result, matched))
		}
	}
	r.narrow(ctx, t, suspects)
	for _, s := range suspects {
		report.Status = Fail
		report.Failures = append(report.Failures, s.Failure)
	}
	if t.err != nil {
		report.Status, report.Error = Fail, t.err.Error()
		if errors.Is(t.err, target.ErrUnavailable) {
			report.Status = Unavailable
		}
	}
	return report
}

func (r *run) newSuspect(index int, result *job.Result, matched int) *suspect {
	recorded := r.recordings[index]
	s := &suspect{recording: recorded, reference: r.native, Failure: Failure{File: recorded.path, Tick: result.Tick, Cause: result.Error}}
	if matched < len(result.Checksums) && matched < len(recorded.checksums) {
		want, got := recorded.checksums[matched], result.Checksums[matched]
		s.Tick, s.Cause = want.Tick, (&replay.MismatchError{Tick: want.Tick, Recorded: want.Sum, Computed: got.Sum}).Error()
	}
	var lastAgreed core.Tick
	if matched > 0 {
		lastAgreed = recorded.checksums[matched-1].Tick
	}
	s.window = job.Window{From: lastAgreed, To: s.Tick}
	for _, other := range r.trials {
		if index < len(other.results) && recorded.reproducedBy(other.results[index]) {
			s.reference, s.referencePassed = other, true
			break
		}
	}
	return s
}
