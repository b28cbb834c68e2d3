// Package program finds or generates a game's runner: the main package that is its rules and nothing else. The gate
// compiles it for each target, and a server keeps it with each build. It serves Retick's own commands, and any release
// may change it.
package program

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

// Runner is a runner's main package.
type Runner struct {
	ImportPath string
	// Replace, if set, has the go command read other files in place of these. An empty path stands for no file.
	Replace map[string]string
	// games are set if the runner is generated.
	games []gameVariable
	// dir is the package's folder. For a runner that is not generated, locate fills it in, and the rest.
	dir, moduleCache string
	files            []string
}

// Find resolves a package as the go command would in dir, or with none given finds the module's only runner. Where there
// is none, it finds the games for which to generate one.
func Find(ctx context.Context, dir, pattern string) (*Runner, error) {
	const describe = `{{if eq .Name "main"}}{{range .Imports}}{{if eq . "` + runnerPackage + `"}}{{$.ImportPath}}{{end}}{{end}}{{end}}`
	args := []string{"list", "-f", describe, "--", pattern}
	if pattern == "" {
		args = []string{"list", "-e", "-f", describe, "work"}
	}
	listing, err := Go(ctx, dir, nil, args...)
	if err != nil {
		return nil, fmt.Errorf("this compiles the game and cannot find its source, so run it inside the game's module: %s",
			strings.Join(strings.Fields(err.Error()), " "))
	}
	switch found := strings.Fields(listing); len(found) {
	case 0:
		games, err := findGames(ctx, dir, cmp.Or(pattern, "work"))
		if err != nil {
			return nil, err
		}
		if games == nil {
			return nil, fmt.Errorf("no runner in %s, and no game to make one for: declare `var Game = core.Must(...)` outside package main, "+
				"or name a main package that calls Main in %s", cmp.Or(pattern, "this module"), runnerPackage)
		}
		return &Runner{ImportPath: games[0].importPath + "/" + generatedDir, games: games, dir: filepath.Join(games[0].dir, generatedDir)}, nil
	case 1:
		return &Runner{ImportPath: found[0]}, nil
	default:
		return nil, fmt.Errorf("there are several runners, so name one: %s", strings.Join(found, ", "))
	}
}

// Go runs the go command in dir, with more of the environment. Its error is what the command printed.
func Go(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok && ctx.Err() == nil && len(failed.Stderr) > 0 {
		return "", errors.New(string(bytes.TrimSpace(failed.Stderr)))
	}
	return string(bytes.TrimSpace(out)), err
}
