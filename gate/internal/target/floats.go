package target

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/retick/retick/core/portable"
	"github.com/retick/retick/gate/internal/job"
)

// floatSettings returns the flags to build with and the environment to run in. A game that does not say that it has
// floats may be built anywhere with none, so it is tested fused, whatever this machine has in GOFLAGS.
func (t Target) floatSettings(unfused bool) (flags, env []string) {
	switch {
	case unfused && slices.Contains(t.env, "GOARCH=s390x"):
		return []string{portable.BuildFlag}, []string{portable.S390XEnv}
	case unfused:
		return []string{portable.BuildFlag}, nil
	case t.fuses:
		return []string{"-gcflags=all="}, nil
	}
	return nil, nil
}

// askAboutFloats runs a plain build for this machine, which either answers or is refused for want of the flag. Each
// target reports any other failure for itself.
func (s *Source) askAboutFloats(ctx context.Context) (floats bool) {
	t := native()
	t.Name = "asking"
	load, _ := direct() // it needs no tool
	runner, err := s.build(ctx, t, load, false)
	if err != nil {
		return false
	}
	err = runner.Do(ctx, []job.Job{{AskFloats: true}}, time.Minute, func(result *job.Result) { floats = result.Floats })
	return floats || err != nil && strings.Contains(err.Error(), portable.BuildFlag)
}
