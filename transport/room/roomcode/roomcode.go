package roomcode

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
)

// alphabet has no vowels, so that a code spells no word, and no L, which reads as I or 1.
const alphabet = "BCDFGHJKMNPQRSTVWXYZ"

// Length is the number of letters in a code.
const Length = 4

var errLength = errors.New("a room code is four letters")

// New draws a code, each of the 160,000 being equally likely.
func New(random io.Reader) (string, error) {
	const unbiased = 256 - 256%len(alphabet)
	code := make([]byte, 0, Length)
	var draw [1]byte
	for len(code) < Length {
		if _, err := io.ReadFull(random, draw[:]); err != nil {
			return "", fmt.Errorf("drawing a room code: %w", err)
		}
		if int(draw[0]) < unbiased {
			code = append(code, alphabet[int(draw[0])%len(alphabet)])
		}
	}
	return string(code), nil
}

// Parse reads a code as people type or paste it: in either case, with spaces or
// dashes, in full-width letters, or as the last part of a link. The id of a saved match passes for a code.
func Parse(text string) (string, error) {
	if end := strings.IndexAny(text, "?#"); end > 0 {
		text = text[:end]
	}
	text = strings.TrimRightFunc(text, func(r rune) bool { return r == '/' || isFiller(r) })
	text = text[strings.LastIndexByte(text, '/')+1:]

	if id := strings.ToLower(strings.TrimSpace(text)); IsSave(id) {
		return id, nil
	}
	code := make([]rune, 0, Length)
	for _, r := range text {
		if isFiller(r) {
			continue
		}
		if len(code) == Length {
			return "", errLength
		}
		if r >= '！' && r <= '～' {
			r += '!' - '！'
		}
		code = append(code, unicode.ToUpper(r))
	}
	if len(code) != Length {
		return "", errLength
	}
	for _, r := range code {
		if !strings.ContainsRune(alphabet, r) {
			return "", fmt.Errorf("no room code has %q in it", r)
		}
	}
	return string(code), nil
}

// IsSave reports whether what Parse returned is the id of a saved match.
func IsSave(code string) bool {
	const idLength = 26
	return len(code) == idLength && strings.Trim(code, "abcdefghijklmnopqrstuvwxyz234567") == ""
}

func isFiller(r rune) bool {
	return unicode.IsSpace(r) || unicode.In(r, unicode.Pd, unicode.Cf)
}
