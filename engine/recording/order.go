package recording

import (
	"cmp"
	"strings"
)

// compareNatural orders names with their numbers by value: run2 before run10.
func compareNatural(a, b string) int {
	for x, y := a, b; x != "" && y != ""; {
		xDigits, yDigits := leadingDigits(x), leadingDigits(y)
		if xDigits == "" || yDigits == "" {
			if x[0] != y[0] {
				return cmp.Compare(x[0], y[0])
			}
			x, y = x[1:], y[1:]
		} else {
			x, y = x[len(xDigits):], y[len(yDigits):]
			xDigits, yDigits = strings.TrimLeft(xDigits, "0"), strings.TrimLeft(yDigits, "0")
			if order := cmp.Or(cmp.Compare(len(xDigits), len(yDigits)), cmp.Compare(xDigits, yDigits)); order != 0 {
				return order
			}
		}
		if (x == "") != (y == "") {
			return cmp.Compare(len(x), len(y))
		}
	}
	return cmp.Compare(a, b)
}

func leadingDigits(text string) string {
	n := 0
	for n < len(text) && text[n]-'0' < 10 {
		n++
	}
	return text[:n]
}
