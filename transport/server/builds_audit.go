package server

// A build is named after the rules among the pages, and only matches can show that those are the server's own. So now
// and then one is rerun under them. A replay that they fail can be saved only while its source is still to be had.

import (
	"context"
	"time"

	"github.com/retick/retick/replay/builds"
	"github.com/retick/retick/replay/builds/work"
)

// The wait before each audit is twice that before the last. The first leaves a restart's work alone.
const firstAudit, slowestAudit = time.Minute, time.Hour

// offerForAudit never waits.
func (s *Server) offerForAudit(finished []byte) {
	select {
	case s.toAudit <- finished:
	default:
	}
}

func (s *Server) auditBuild(ctx context.Context) {
	defer s.contain("", new(error))
	if _, hasRules := s.namedBy[builds.RulesFile]; !hasRules || s.config.Watching {
		return
	}
	for wait := firstAudit; pause(ctx, wait); wait = min(2*wait, slowestAudit) {
		select {
		case finished := <-s.toAudit:
			if problem := s.audit(ctx, finished); problem != "" {
				s.log.Error("the pages' "+builds.RulesFile+" does not rerun a match that was played here, so this server's replays will "+
					"not outlast a change of the rules: write the pages from this server's source, and deploy them before the rules change",
					"build", s.build, "problem", problem)
			}
		case <-ctx.Done():
		}
	}
}

// audit returns "" unless today's rules rerun a match and the kept ones do not.
func (s *Server) audit(ctx context.Context, finished []byte) (problem string) {
	build, err := s.openBuild(ctx, s.build)
	if _, other := s.otherBuildOf(finished); other || err != nil {
		return ""
	}
	var out outcome
	err = inTurn(ctx, s.verifyingKept, func() (err error) {
		out, err = s.runUnder(ctx, build, job{Kind: work.Rerun, Replay: finished, Limit: s.limits.VerifyTime})
		return err
	})
	if err != nil || out.Slow || out.Problem == "" {
		return ""
	}
	if reruns, _ := s.rerun(ctx, func() ([]byte, error) { return finished, nil }); !reruns {
		return ""
	}
	return out.Problem
}
