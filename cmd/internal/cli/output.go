package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// Text makes a user's text safe to print: one line, with control characters spelled out.
func Text(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Complain prints an error as one line on standard error.
func Complain(cmd *cobra.Command, err error) {
	cmd.PrintErrf("%s: %s\n", cmd.Root().Name(), Text(err.Error()))
}

// Printf writes to the command's standard output. If it cannot, the command fails when it ends.
func Printf(cmd *cobra.Command, format string, args ...any) {
	_, err := fmt.Fprintf(cmd.OutOrStdout(), format, args...)
	if run, ok := cmd.Context().(*running); ok && err != nil {
		run.unprinted.CompareAndSwap(nil, &err)
	}
}

// JSONFlag adds --json to a reporting command.
func JSONFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("json", false, "print the report as one JSON object")
}

// PrintJSON prints a report as one object.
func PrintJSON(cmd *cobra.Command, report any) error {
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	return encoder.Encode(report)
}

// Checksum spells a checksum. JSON gets it as a string too, since many readers round numbers above 2^53.
func Checksum(sum uint64) string { return fmt.Sprintf("%016x", sum) }

// Progress returns a bar on standard error, which shows only at a terminal. Finish it before printing a report.
func Progress(label string, total int64) *progressbar.ProgressBar {
	return progressbar.NewOptions64(total,
		progressbar.OptionSetDescription(label),
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetVisibility(term.IsTerminal(int(os.Stderr.Fd()))),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionClearOnFinish(),
	)
}

// Counted spells a number of things, such as "1 lap" or "3 laps".
func Counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
