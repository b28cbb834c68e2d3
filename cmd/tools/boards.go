package tools

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/retick/retick/cmd/internal/cli"
	"github.com/retick/retick/replay/board"
	"github.com/retick/retick/replay/board/ranking"
	"github.com/retick/retick/replay/store"
)

// storedBoards are the boards of a store, as the operator sees them.
type storedBoards struct {
	*ranking.Ledger
	logs []string
	// current starts the name of each log of today's revision.
	current string
}

// find takes a board's name under today's revision, or as `boards list` prints it.
func (b storedBoards) find(name string) (string, error) {
	for _, log := range []string{b.current + name, name} {
		if slices.Contains(b.logs, log) {
			return log, nil
		}
	}
	return "", fmt.Errorf("no run has been published on a board %q; `boards list` names those that have any", name)
}

func boardsCommand(config Config) *cobra.Command {
	group := &cobra.Command{
		Use:   "boards",
		Short: "List boards, and withdraw their rows",
		Long:  "List the boards of a server's store, and withdraw their rows. These commands may be used while it runs.",
	}
	flags := declareStoreFlags(group, config)
	with := func(use func(cmd *cobra.Command, args []string, boards storedBoards) error) func(*cobra.Command, []string) error {
		return func(cmd *cobra.Command, args []string) error {
			return withShelf(cmd, flags, store.BoardsIn, func(_ context.Context, logs store.Boards) (err error) {
				boards := storedBoards{Ledger: ranking.New(logs, func(err error) { cli.Complain(cmd, err) }), current: ranking.LogName(config.Rules.Revision, "")}
				if boards.logs, err = logs.ListBoards(cmd.Context()); err != nil {
					return fmt.Errorf("cannot list the boards: %w", err)
				}
				return use(cmd, args, boards)
			})
		}
	}

	list := &cobra.Command{Use: "list", Short: "List the boards of every revision, with their sizes", Args: cobra.NoArgs}
	listAsJSON := cli.JSONFlag(list)
	list.RunE = with(func(cmd *cobra.Command, _ []string, boards storedBoards) error {
		return listBoards(cmd, boards, *listAsJSON)
	})

	var query board.Query
	show := &cobra.Command{Use: "show BOARD", Short: "Print a board's rows, with their players and replays", Args: cobra.ExactArgs(1)}
	show.Flags().IntVar(&query.Skip, "skip", 0, "rows to pass over")
	show.Flags().IntVar(&query.Count, "count", board.DefaultRows, fmt.Sprintf("rows to print, up to %d", board.MaxRows))
	showAsJSON := cli.JSONFlag(show)
	show.RunE = with(func(cmd *cobra.Command, args []string, boards storedBoards) error {
		return showBoard(cmd, boards, args[0], query, *showAsJSON)
	})

	group.AddCommand(list, show, &cobra.Command{
		Use:   "withdraw BOARD REPLAY",
		Short: "Take a row off a board, and delete its replay",
		Long:  "Take a row off a board, and delete its replay. Name the row by its replay's id or link. Nobody can publish that run again.",
		Args:  cobra.ExactArgs(2),
		RunE:  with(withdrawRow),
	}, &cobra.Command{
		Use:   "clear BOARD",
		Short: "Take every row off a board, and delete their replays",
		Args:  cobra.ExactArgs(1),
		RunE:  with(clearBoard),
	})
	return group
}

type listedBoard struct {
	Board string `json:"board"`
	Rows  int    `json:"rows"`
}

func listBoards(cmd *cobra.Command, boards storedBoards, asJSON bool) error {
	report := struct {
		OK     bool          `json:"ok"`
		Boards []listedBoard `json:"boards"`
	}{true, []listedBoard{}}
	for _, log := range boards.logs {
		standing, err := boards.Standing(cmd.Context(), log, "", board.Query{})
		if err != nil {
			return err
		}
		if report.Boards = append(report.Boards, listedBoard{log, standing.Total}); !asJSON {
			cli.Printf(cmd, "%-32s %s\n", log, cli.Counted(standing.Total, "row"))
		}
	}
	if asJSON {
		return cli.PrintJSON(cmd, report)
	}
	if len(boards.logs) == 0 {
		cli.Printf(cmd, "No run has been published.\n")
	}
	return nil
}

type shownRow struct {
	board.Row
	Player string `json:"player"`
}

func showBoard(cmd *cobra.Command, boards storedBoards, name string, query board.Query, asJSON bool) error {
	if query.Skip < 0 || query.Count < 1 || query.Count > board.MaxRows {
		return cli.Usage(fmt.Errorf("--skip cannot be negative, and --count is from 1 to %d", board.MaxRows))
	}
	log, err := boards.find(name)
	if err != nil {
		return err
	}
	standing, err := boards.Standing(cmd.Context(), log, "", query)
	if err != nil {
		return err
	}
	players, err := boards.PlayersOf(cmd.Context(), log)
	if err != nil {
		return err
	}
	report := struct {
		OK    bool       `json:"ok"`
		Total int        `json:"total"`
		Rows  []shownRow `json:"rows"`
	}{true, standing.Total, []shownRow{}}
	for _, row := range standing.Rows {
		if report.Rows = append(report.Rows, shownRow{row, players[row.Replay]}); !asJSON {
			cli.Printf(cmd, "%6d  %10d  %s  %s  %s  %s\n", row.Place, row.Score, time.Unix(row.UnixTime, 0).UTC().Format(time.DateOnly),
				row.Replay, cli.Text(players[row.Replay]), cli.Text(row.Name))
		}
	}
	if asJSON {
		return cli.PrintJSON(cmd, report)
	}
	cli.Printf(cmd, "%s has %s.\n", log, cli.Counted(standing.Total, "row"))
	return nil
}

func withdrawRow(cmd *cobra.Command, args []string, boards storedBoards) error {
	log, err := boards.find(args[0])
	if err != nil {
		return err
	}
	link, _, _ := strings.Cut(args[1], "?")
	id := strings.TrimSuffix(path.Base(link), ".rtk")
	if err := boards.Strike(cmd.Context(), log, id); errors.Is(err, ranking.ErrNoRow) {
		return fmt.Errorf("no row of %s has the replay %q; `boards show` gives each row's", log, id)
	} else if err != nil {
		return err
	}
	cli.Printf(cmd, "Withdrew %s from %s\n", id, log)
	return nil
}

func clearBoard(cmd *cobra.Command, args []string, boards storedBoards) error {
	log, err := boards.find(args[0])
	if err != nil {
		return err
	}
	count, err := boards.Clear(cmd.Context(), log)
	if err == nil {
		cli.Printf(cmd, "Withdrew %s from %s\n", cli.Counted(count, "row"), log)
	}
	return err
}
