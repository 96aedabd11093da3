package words

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Counted returns a number and a noun that takes an s.
func Counted[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Percent never rounds a share up to 100%.
func Percent(share float64) string {
	if share > 0.99 && share < 1 {
		return fmt.Sprintf("%.1f%%", math.Floor(1000*share)/10)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// WithPrefix writes a quantity such as 433.92 MHz.
func WithPrefix(x float64, unit string) string {
	prefixes, i := []string{"", "k", "M", "G"}, 0
	for ; math.Abs(x) >= 1000 && i < len(prefixes)-1; i++ {
		x /= 1000
	}
	return strconv.FormatFloat(x, 'g', 10, 64) + " " + prefixes[i] + unit
}

// List quotes the first few names for a message, and counts the rest.
func List(names []string) string {
	const most = 8
	quoted := make([]string, min(len(names), most))
	for i := range quoted {
		quoted[i] = strconv.Quote(shortened(names[i]))
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-most)
	}
	return strings.Join(quoted, ", ")
}

// shortened keeps both ends of a long name, since a path differs at its last.
func shortened(name string) string {
	const kept = 40
	if letters := []rune(name); len(letters) > 2*kept+1 {
		return string(letters[:kept]) + "…" + string(letters[len(letters)-kept:])
	}
	return name
}
