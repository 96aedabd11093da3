package output

import (
	"strconv"
	"unicode"
	"unicode/utf8"
)

// isControl reports whether a terminal would obey r rather than show it.
func isControl(r rune) bool {
	return unicode.IsControl(r) || r >= '\u2028' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
}

// Harmless spells out the control characters in a user's text, as \x1b or \n,
// so that a terminal shows them and does not obey them.
func Harmless(text string) string { return string(appendHarmless(nil, text)) }

func appendHarmless(dst []byte, text string) []byte {
	for _, r := range text {
		if !isControl(r) {
			dst = utf8.AppendRune(dst, r)
			continue
		}
		quoted := strconv.AppendQuoteRuneToASCII(dst, r)
		dst = append(quoted[:len(dst)], quoted[len(dst)+1:len(quoted)-1]...)
	}
	return dst
}
