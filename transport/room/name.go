package room

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxNameLetters counts what a reader sees as one: a letter with its marks, or an emoji.
	maxNameLetters = 20
	maxNameBytes   = 120
	// maxStackedMarks is enough for any script, and stops a tower of accents from covering the page.
	maxStackedMarks = 4

	zeroWidthNonJoiner = '\u200c'
	zeroWidthJoiner    = '\u200d'
)

// CleanName returns a name as a room would keep it, cut to 20 letters. It keeps text in any script, emoji and markup included, and drops what
// could hide it or disturb its neighbours: controls, direction overrides and
// runs of space. It returns "" if nothing visible is left.
func CleanName(text string) string {
	var name []byte
	var previous rune
	letters, letterStart, marks := 0, 0, 0
	halfFlag := false
	for _, r := range text {
		afterSpace := previous == 0 || previous == ' '
		continues := previous == zeroWidthJoiner
		switch {
		case unicode.IsSpace(r):
			if afterSpace {
				continue
			}
			r, continues = ' ', false
		case isInvisible(r):
			continue
		case unicode.IsMark(r):
			if marks++; afterSpace || marks > maxStackedMarks {
				continue
			}
			continues = true
		case r == zeroWidthJoiner || r == zeroWidthNonJoiner || isEmojiModifier(r):
			if afterSpace || continues {
				continue
			}
			continues = true
		default:
			marks = 0
			continues = continues || halfFlag && isFlagLetter(r)
		}
		halfFlag = isFlagLetter(r) && !halfFlag
		if !continues {
			letters, letterStart = letters+1, len(name)
		}
		name, previous = utf8.AppendRune(name, r), r
		if letters > maxNameLetters || len(name) > maxNameBytes {
			name = name[:letterStart]
			break
		}
	}
	return strings.TrimRight(string(name), " ")
}

func isFlagLetter(r rune) bool { return unicode.Is(unicode.Regional_Indicator, r) }

// isEmojiModifier is true of skin tones, and of the tags that spell a region's flag.
func isEmojiModifier(r rune) bool {
	return r >= 0x1f3fb && r <= 0x1f3ff || r >= 0xe0020 && r <= 0xe007f
}

func isInvisible(r rune) bool {
	if r == zeroWidthJoiner || r == zeroWidthNonJoiner || isEmojiModifier(r) {
		return false
	}
	const brailleBlank = '\u2800'
	return r == utf8.RuneError || r == brailleBlank ||
		unicode.In(r, unicode.Cc, unicode.Cf, unicode.Other_Default_Ignorable_Code_Point, unicode.Noncharacter_Code_Point)
}

// distinctName cleans a name, and numbers it if it is empty or taken.
func distinctName(text, fallback string, taken func(string) bool) string {
	base, number := CleanName(text), 2
	name := base
	if base == "" {
		base, name = fallback, fallback+" 1"
	}
	for ; taken(name); number++ {
		name = base + " " + strconv.Itoa(number)
	}
	return name
}
