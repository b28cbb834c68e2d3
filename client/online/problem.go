package online

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Problem is something that went wrong, or a question, to be shown until the player closes it.
type Problem struct {
	Heading string
	Err     error
	// Remedy, unless nil, may put it right. Label is for its button.
	Label  string
	Remedy func()
	// Decline, if set, labels the button that closes a question.
	Decline string
	// Link, if set, is shown where it can be copied.
	Link string

	// speaksForItself is set if Err needs no heading.
	speaksForItself bool
}

// Text returns Err as a sentence. A file's name that begins it stays as it is.
func (p *Problem) Text() string {
	text := p.Err.Error()
	if word, _, _ := strings.Cut(text, " "); word != "" && !strings.ContainsAny(word, ".:") {
		first, size := utf8.DecodeRuneInString(text)
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	if last, _ := utf8.DecodeLastRuneInString(text); !strings.ContainsRune(".?!…", last) {
		text += "."
	}
	return text
}

// Problem returns the newest problem that has not been dismissed, or nil. Going to another room dismisses it too.
func (c *Client) Problem() *Problem { return c.problem }

// Report makes a problem of the game's own the client's, so that it is shown as the others are.
func (c *Client) Report(problem Problem) { c.problem = &problem }

// Dismiss closes the problem, and applies its remedy if it has one and that is wanted.
func (c *Client) Dismiss(remedy bool) {
	problem := c.problem
	if c.problem = nil; remedy && problem != nil && problem.Remedy != nil {
		problem.Remedy()
	}
}
