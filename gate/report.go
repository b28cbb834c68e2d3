package gate

import (
	"fmt"
	"strings"

	"github.com/retick/retick/core"
)

// Status is how a target did.
type Status string

// The statuses.
const (
	Pass        Status = "pass"
	Fail        Status = "fail"
	Unavailable Status = "unavailable"
)

// shownFields is how many fields of one failure a text report spells out.
const shownFields = 8

// Report is the outcome of [Run].
type Report struct {
	// OK means that no file is bad, no target or sync test failed, and every target that was
	// asked for by name could run.
	OK bool `json:"ok"`
	// Replays and Checksums count what is recorded in the files that are not bad.
	Replays   int            `json:"replays"`
	Checksums int            `json:"checksums"`
	BadFiles  []BadFile      `json:"bad_files"`
	Targets   []TargetReport `json:"targets"`
	// Verdict is empty unless a target computed other checksums than the recorded ones.
	Verdict Verdict `json:"verdict,omitempty"`
	// SyncFaults is nil unless the sync test ran.
	SyncFaults []string `json:"sync_faults,omitzero"`
}

// BadFile is a file that no target can rerun.
type BadFile struct {
	File  string `json:"file"`
	Cause string `json:"cause"`
}

// TargetReport is the outcome on one target.
type TargetReport struct {
	Name   string `json:"name"`
	Status Status `json:"status"`
	// Matched counts the checksums that were the recorded ones.
	Matched int `json:"checksums_matched"`
	// Error says why the target did not run to its end, and for an unavailable one what to install.
	Error    string    `json:"error,omitempty"`
	Failures []Failure `json:"failures,omitempty"`
}

// Failure is a replay that a target did not reproduce.
type Failure struct {
	File string `json:"file"`
	// Tick is the first at which Fields differ, or without fields where the failure showed.
	Tick  core.Tick `json:"tick"`
	Cause string    `json:"cause"`
	// Fields has the value on the Reference target as A, and on this one as B.
	Reference string           `json:"reference,omitempty"`
	Fields    []core.FieldDiff `json:"fields,omitempty"`
	// Note says what it means, or why there are no fields.
	Note string `json:"note,omitempty"`
}

// Lines lays the report out for a person, starting with one line for each bad file.
// File names are in it as they are.
func (r *Report) Lines() []string {
	var lines []string
	for _, bad := range r.BadFiles {
		lines = append(lines, bad.File+": "+bad.Cause)
	}
	for _, fault := range r.SyncFaults {
		lines = append(lines, strings.Split("sync test: "+fault, "\n")...)
	}
	if r.SyncFaults != nil && len(r.SyncFaults) == 0 {
		lines = append(lines, "sync test: pass")
	}
	counts, told := map[Status]int{}, map[string]bool{}
	for _, t := range r.Targets {
		counts[t.Status]++
		detail := fmt.Sprintf("%d of %d checksums", t.Matched, r.Checksums)
		more := strings.Split(strings.ReplaceAll(t.Error, "\t", "  "), "\n")
		if t.Error != "" {
			detail = more[0]
		}
		lines = append(lines, fmt.Sprintf("%-8s %-11s %s", t.Name, t.Status, detail))
		for _, line := range more[1:] {
			lines = append(lines, "  "+line)
		}
		lines = append(lines, t.failureLines(told)...)
	}
	if len(r.Targets) == 0 {
		return lines
	}
	summary := fmt.Sprintf("%d of %d targets reproduce %d replays", counts[Pass], len(r.Targets), r.Replays)
	if r.Replays == 1 {
		summary = strings.TrimSuffix(summary, "s")
	}
	if counts[Unavailable] > 0 {
		summary += fmt.Sprintf("; %d did not run", counts[Unavailable])
	}
	if r.OK {
		return append(lines, "ok: "+summary)
	}
	if r.Verdict != "" {
		lines = append(lines, r.Verdict.explain(counts[Pass]+counts[Fail]))
	}
	if len(r.BadFiles) > 0 {
		summary += fmt.Sprintf("; %d of the files cannot be rerun", len(r.BadFiles))
	}
	if len(r.SyncFaults) > 0 {
		summary += "; the sync test failed"
	}
	return append(lines, "FAIL: "+summary)
}

func (r *Report) String() string { return strings.Join(r.Lines(), "\n") }

// failureLines leaves out what has been told already: changed rules fail every
// replay on every target in the same way.
func (t *TargetReport) failureLines(told map[string]bool) []string {
	var lines []string
	repeats := 0
	for _, f := range t.Failures {
		if told[f.File+f.Cause] && len(f.Fields) == 0 {
			repeats++
			continue
		}
		lines = append(lines, f.lines(t.Name)...)
		if f.Note != "" && !told[f.Note] {
			lines = append(lines, "    "+f.Note)
		}
		told[f.File+f.Cause], told[f.Note] = true, true
	}
	if repeats > 0 {
		lines = append(lines, fmt.Sprintf("  the same as above in %d of the replays", repeats))
	}
	return lines
}

func (f *Failure) lines(target string) []string {
	lines := []string{"  " + f.File + ": " + f.Cause}
	if f.Reference == target {
		target += " again"
	}
	for _, field := range f.Fields[:min(len(f.Fields), shownFields)] {
		lines = append(lines, fmt.Sprintf("    tick %d %s: %s %s, %s %s", f.Tick, field.Path, f.Reference, field.A, target, field.B))
	}
	if len(f.Fields) > shownFields {
		lines = append(lines, "    and more fields, which the JSON report lists")
	}
	return lines
}
