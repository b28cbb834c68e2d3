package site

import (
	"context"
	"go/build"
	"runtime/debug"
	"slices"
	"strings"

	runner "github.com/retick/retick/gate/program"
)

// releaseTag leaves the checking commands out of a server.
const releaseTag = "retick_release"

// clientTag is set for a game's programs alone, so that drawing can be in the rules' package and read their fields.
const clientTag = "retick_client"

// readBuildInfo is a variable so that a test can stand for a program that was built with flags.
var readBuildInfo = debug.ReadBuildInfo

// linkedWith returns the value of a flag that the running program was built with.
func linkedWith(flag string) string {
	if info, ok := readBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == flag {
				return setting.Value
			}
		}
	}
	return ""
}

func splitTags(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

// clientFlags returns the flags for a game's programs. The go command heeds only the last -tags, those in GOFLAGS included.
func (c *compiler) clientFlags() []string {
	given := runner.FlagValue(slices.Concat(c.goflags, c.options.BuildFlags), "tags")
	return append(slices.Clip(c.options.BuildFlags), "-tags="+strings.Join(append(splitTags(given), clientTag), ","))
}

// followProgram adds to the flags those of the running program's build tags that choose among the rules' files. Others,
// such as netgo, would only change the build's name. It reports whether the source alone decides the rules: whether no
// tag and no -X bears on them.
func (c *compiler) followProgram(ctx context.Context) (sourceDecides bool) {
	own := slices.DeleteFunc(splitTags(linkedWith("-tags")), func(tag string) bool { return tag == releaseTag })
	given := splitTags(runner.FlagValue(c.options.BuildFlags, "tags"))
	linker := linkedWith("-ldflags") + " " + runner.FlagValue(c.options.BuildFlags, "ldflags")
	if len(own)+len(given) == 0 && !strings.Contains(linker, "-X") || c.options.Runner == "" {
		return true
	}
	if c.findRunner(ctx) != nil {
		return false // Compiling the rules says why.
	}
	const each = `{{if not .Standard}}{{.ImportPath}} {{.Dir}}{{"\n"}}{{end}}`
	list := []string{"list", "-e", "-deps", "-tags=" + strings.Join(slices.Concat(own, given), ","), "-f", each, "--"}
	listing, err := c.goCommand(ctx, wasiEnv, append(list, c.runner.Packages()...)...)
	var mentioned []string
	sourceDecides = err == nil
	for line := range strings.Lines(listing) {
		importPath, dir, _ := strings.Cut(strings.TrimSpace(line), " ")
		pkg, _ := build.ImportDir(dir, 0) // It has the tags even if they leave it no file.
		mentioned = append(mentioned, pkg.AllTags...)
		sourceDecides = sourceDecides && !strings.Contains(linker, importPath+".")
	}
	matters := func(tag string) bool { return slices.Contains(mentioned, tag) }
	tags := slices.Clone(given)
	for _, tag := range own {
		if matters(tag) && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	if len(tags) > len(given) {
		c.options.BuildFlags = append(slices.Clip(c.options.BuildFlags), "-tags="+strings.Join(tags, ","))
	}
	return sourceDecides && !slices.ContainsFunc(tags, matters)
}
