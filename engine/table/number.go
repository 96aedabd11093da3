package table

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// kind is what a cell holds.
type kind uint8

const (
	missing kind = iota
	number
	text
	ambiguous // such as 1,234, with nothing to say what the comma means
)

// notation is how a column writes fractions.
type notation struct {
	decimal byte // '.' or ','
	certain bool // seen in the file, rather than assumed from its separator
}

// parse reads one cell. A cell that can mean only one number is that number,
// whatever the notation.
func (n notation) parse(cell string) (float64, kind) {
	if value, ok := parsePlain(cell, n.decimal); ok {
		return value, number
	}
	cell = tidyNumber(cell)
	if isMissing(cell) {
		return math.NaN(), missing
	}
	withPoint, pointFits := parseGrouped(cell, '.', ',')
	withComma, commaFits := parseGrouped(cell, ',', '.')
	switch {
	case !pointFits && !commaFits:
		return math.NaN(), text
	case pointFits && commaFits && !n.certain && withPoint != withComma && !strings.Contains(cell, string(n.decimal)):
		return math.NaN(), ambiguous
	case !commaFits || pointFits && n.decimal == '.':
		return withPoint, number
	}
	return withComma, number
}

// decimalMark returns the decimal mark that a cell proves, or 0.
func decimalMark(cell string) byte {
	if !strings.ContainsAny(cell, ".,") {
		return 0
	}
	cell = tidyNumber(cell)
	_, pointFits := parseGrouped(cell, '.', ',')
	_, commaFits := parseGrouped(cell, ',', '.')
	switch {
	case pointFits == commaFits:
		return 0
	case pointFits:
		return '.'
	}
	return ','
}

func isNumber(cell string) bool {
	_, k := notation{decimal: '.', certain: true}.parse(cell)
	return k == number
}

// tidyNumber undoes typography: wide digits, no-break spaces, the minus sign,
// and a negative number's brackets or trailing minus.
func tidyNumber(cell string) string {
	cell = strings.ReplaceAll(strings.TrimSpace(norm.NFKC.String(cell)), "\u2212", "-")
	if last := len(cell) - 1; last > 0 {
		if cell[0] == '(' && cell[last] == ')' {
			return "-" + cell[1:last]
		}
		if cell[last] == '-' && unicode.IsDigit(rune(cell[0])) {
			return "-" + cell[:last]
		}
	}
	return cell
}

func isMissing(cell string) bool {
	const longest = len("-infinity")
	if len(cell) > longest {
		return false
	}
	switch strings.ToLower(strings.TrimLeft(cell, "+-")) {
	case "", "?", "nan", "na", "n/a", "<na>", "null", "none", "inf", "infinity",
		"#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!":
		return true
	}
	return false
}

// parseGrouped reads a number whose whole part may be in groups of three digits,
// parted by the group mark, spaces or apostrophes.
func parseGrouped(cell string, decimal, group byte) (float64, bool) {
	whole, _, _ := strings.Cut(cell, string(decimal))
	at := strings.IndexAny(whole, string(group)+" '")
	if at < 0 {
		return parsePlain(cell, decimal)
	}
	lead := strings.TrimLeft(whole[:at], "+-")
	if lead == "" || len(lead) > 3 || lead[0] == '0' || strings.ContainsAny(cell, "eE") {
		return 0, false
	}
	mark := whole[at : at+1]
	for digits := range strings.SplitSeq(whole[at+1:], mark) {
		if len(digits) != 3 {
			return 0, false
		}
	}
	return parsePlain(strings.ReplaceAll(whole, mark, "")+cell[len(whole):], decimal)
}

var exactPowersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// parsePlain reads a finite decimal number, correctly rounded. Up to 15 digits
// are exact in a float64, as is their power of ten, so one division rounds them
// right (Clinger 1990); that is twice as fast as strconv, which gets the rest.
func parsePlain(cell string, decimal byte) (float64, bool) {
	if cell == "" {
		return 0, false
	}
	var signBit uint64
	i := 0
	if cell[0] == '-' {
		signBit, i = 1<<63, 1
	}
	var mantissa int64
	first := i
	for ; i < len(cell) && cell[i]-'0' <= 9; i++ {
		mantissa = mantissa*10 + int64(cell[i]-'0')
	}
	whole, decimals := i-first, 0
	if i < len(cell) && cell[i] == decimal {
		for i++; i < len(cell) && cell[i]-'0' <= 9; i++ {
			mantissa = mantissa*10 + int64(cell[i]-'0')
		}
		decimals = i - first - whole - 1
	}
	if digits := whole + decimals; i == len(cell) && digits > 0 && digits < len(exactPowersOfTen) {
		return math.Float64frombits(math.Float64bits(float64(mantissa)/exactPowersOfTen[decimals]) | signBit), true
	}
	return parseLong(cell, i, decimal)
}

// parseLong leaves a number to strconv, but not Go's own forms: hexadecimal,
// underscores, and words. The bytes before from are known to be in order.
func parseLong(cell string, from int, decimal byte) (float64, bool) {
	for _, c := range []byte(cell[from:]) {
		if c-'0' > 9 && c != decimal && c|0x20 != 'e' && c != '+' && c != '-' {
			return 0, false
		}
	}
	if decimal == ',' {
		cell = strings.Replace(cell, ",", ".", 1)
	}
	value, err := strconv.ParseFloat(cell, 64)
	return value, err == nil
}
