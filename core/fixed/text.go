package fixed

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// String returns a with five decimals, which tell any two Nums apart. [Parse] reads it back.
func (a Num) String() string {
	size := uint64(a.Abs())
	scaled := size % uint64(One) * 100_000
	toEven := scaled >> FractionBits & 1
	decimals := (scaled + uint64(Half) - 1 + toEven) >> FractionBits
	text := strconv.FormatUint(size>>FractionBits, 10) + "." + strconv.FormatUint(100_000+decimals, 10)[1:]
	if a < 0 {
		return "-" + text
	}
	return text
}

// Parse returns the Num nearest to a decimal such as "-12.35", ".5" or "1e-3". Halves round away from zero. It uses no
// floats, so rules may call it. Its error wraps [strconv.ErrSyntax] or [strconv.ErrRange].
func Parse(text string) (Num, error) {
	n, err := parse(text)
	if err != nil {
		return 0, fmt.Errorf("%.40q as a fixed-point number: %w", text, err)
	}
	return n, nil
}

// MustParse is [Parse] for a package variable. It panics on an error.
func MustParse(text string) Num {
	n, err := Parse(text)
	if err != nil {
		panic(err)
	}
	return n
}

func parse(text string) (Num, error) {
	text, negative := strings.CutPrefix(text, "-")
	if !negative {
		text = strings.TrimPrefix(text, "+")
	}
	var exponent int64
	if at := strings.IndexAny(text, "eE"); at >= 0 {
		written := text[at+1:]
		var err error
		// One that is out of range comes back as the nearest that is in it, which serves as well.
		if exponent, err = strconv.ParseInt(written, 10, 48); errors.Is(err, strconv.ErrSyntax) || !isDigits(written[1:]) {
			return 0, strconv.ErrSyntax
		}
		text = text[:at]
	}
	before, after, _ := strings.Cut(text, ".")
	digits := before + after
	if digits == "" || !isDigits(digits) {
		return 0, strconv.ErrSyntax
	}
	digits = strings.TrimLeft(digits, "0")
	point := int64(len(digits)-len(after)) + exponent

	// A Num has at most 15 digits before the point. Half a step is 5¹⁷/10¹⁷, so 17 after it decide the rounding.
	const wholeDigits, fractionDigits, halfStep = 15, 17, 762_939_453_125
	if digits != "" && point > wholeDigits {
		return 0, strconv.ErrRange
	}
	whole, fraction := number(digits, point-wholeDigits, point), number(digits, point, point+fractionDigits)
	size := whole<<FractionBits + (fraction/halfStep+1)/2
	switch {
	case whole > 1<<(63-FractionBits) || size > 1<<63 || size > math.MaxInt64 && !negative:
		return 0, strconv.ErrRange
	case negative:
		return -Num(size), nil
	}
	return Num(size), nil
}

func isDigits(text string) bool { return strings.TrimLeft(text, "0123456789") == "" }

// number reads digits[from:to], with zeros for the places beyond either end.
func number(digits string, from, to int64) (n uint64) {
	for at := from; at < to; at++ {
		n *= 10
		if 0 <= at && at < int64(len(digits)) {
			n += uint64(digits[at] - '0')
		}
	}
	return n
}
