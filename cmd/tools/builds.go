package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/cmd/internal/site"
	"github.com/retick/retick/replay/builds"
	"github.com/retick/retick/replay/store"
)

func defaultDataFolder(config Config) string { return cmp.Or(config.Name, config.Rules.Name) + "-data" }

func buildsCommand(config Config) *cobra.Command {
	group := &cobra.Command{
		Use:   "builds",
		Short: "List and withdraw the builds that a server keeps",
		Long: "A server keeps the pages and the rules of each build that it has served, so that old replays play after the\n" +
			"rules have changed. These commands may be used while it runs.",
	}
	flags := declareStoreFlags(group, config)
	group.AddCommand(listBuildsCommand(flags), rulesCommand(config), &cobra.Command{
		Use:   "withdraw BUILD",
		Short: "Delete a kept build",
		Long:  "Delete a kept build for good. Its replays then play only if today's rules rerun them exactly.",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return flags.withLibrary(cmd, func(ctx context.Context, library *builds.Library) error {
				err := library.Withdraw(ctx, args[0])
				if errors.As(err, new(*builds.UnknownError)) {
					return fmt.Errorf("there is no build %q; `builds list` names those that are kept", args[0])
				} else if err == nil {
					cli.Printf(cmd, "Withdrew build %s\n", args[0])
				}
				return err
			})
		},
	})
	return group
}

func rulesCommand(config Config) *cobra.Command {
	return &cobra.Command{
		Use:   "rules DIR",
		Short: "Write the rules into pages that were compiled in another way",
		Long:  "Compile the rules as " + builds.RulesFile + " in DIR, for a server to keep. The pages command does this too.",
		Args:  cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			code, err := site.CompileRules(cmd.Context(), siteOptions(cmd, config))
			if failed, ok := errors.AsType[*site.CompileError](err); ok {
				printCompileError(cmd, failed)
				return cli.ErrReported
			} else if err != nil {
				return err
			}
			return cli.WriteOutput(cmd, filepath.Join(args[0], builds.RulesFile), code)
		},
	}
}

func (f *storeFlags) withLibrary(cmd *cobra.Command, use func(context.Context, *builds.Library) error) error {
	return withShelf(cmd, f, store.BuildsIn, func(ctx context.Context, shelf store.Builds) error {
		library := builds.NewLibrary(shelf)
		if f.nats == "" {
			if _, err := library.List(ctx); err != nil {
				return fmt.Errorf("--data: %w", err)
			}
		}
		return use(ctx, library)
	})
}

type buildsReport struct {
	OK     bool          `json:"ok"`
	Builds []listedBuild `json:"builds"`
}

type listedBuild struct {
	ID    string    `json:"id"`
	Kept  time.Time `json:"kept"`
	Bytes int64     `json:"bytes"`
	Pages bool      `json:"pages"`
	Rules bool      `json:"rules"`
	Draft bool      `json:"draft"`
	Error string    `json:"error,omitempty"`
}

func listBuildsCommand(flags *storeFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the kept builds, and check that each is whole",
		Long:  "List the kept builds, oldest first. One that is damaged gets a line, and the exit status is 1.",
		Args:  cobra.NoArgs,
	}
	asJSON := cli.JSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return flags.withLibrary(cmd, func(ctx context.Context, library *builds.Library) error {
			entries, err := library.List(ctx)
			if err != nil {
				return err
			}
			report := buildsReport{OK: true, Builds: []listedBuild{}}
			for _, entry := range entries {
				listed := listedBuild{ID: entry.ID, Kept: entry.Kept.UTC().Truncate(time.Second), Bytes: entry.Bytes, Draft: entry.Draft}
				if build, err := library.Open(ctx, entry.ID); ctx.Err() != nil {
					return ctx.Err()
				} else if err != nil {
					report.OK, listed.Error = false, err.Error()
					cli.Complain(cmd, err)
				} else {
					listed.Pages, listed.Rules = build.Has("index.html"), build.Has(builds.RulesFile)
				}
				if report.Builds = append(report.Builds, listed); !*asJSON {
					cli.Printf(cmd, "%s  %s  %6.1f MB  %s\n", listed.ID, listed.Kept.Format(time.RFC3339), float64(listed.Bytes)/1e6, listed.contents())
				}
			}
			if len(entries) == 0 && !*asJSON {
				cli.Printf(cmd, "No builds are kept.\n")
			}
			return endReport(cmd, *asJSON, report, report.OK)
		})
	}
	return cmd
}

func (b listedBuild) contents() string {
	text := "pages and rules"
	switch {
	case b.Error != "":
		text = "unreadable"
	case !b.Pages:
		text = "rules only"
	case !b.Rules:
		text = "pages only"
	}
	if b.Draft {
		text += ", from --watch"
	}
	return text
}
