package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/rfprint/rfprint/cmd/rfprint/internal/output"
)

const lineWidth = 100

// paragraph returns a heading and its text, folded to stand clear of the heading.
func paragraph(heading, text string) string {
	const indent = 11
	var b strings.Builder
	line := fmt.Sprintf("%-*s", indent-1, heading)
	for _, word := range strings.Split(output.Harmless(text), " ") {
		if len(line) >= indent && len(line)+1+len(word) > lineWidth {
			b.WriteString(line + "\n")
			line = strings.Repeat(" ", indent-1)
		}
		line += " " + word
	}
	return b.String() + line + "\n"
}

// counted returns a number and a noun that takes an s.
func counted[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// percent never rounds a share up to 100%.
func percent(share float64) string {
	if share > 0.99 && share < 1 {
		return fmt.Sprintf("%.1f%%", math.Floor(1000*share)/10)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// withPrefix writes a quantity such as 433.92 MHz.
func withPrefix(x float64, unit string) string {
	prefixes, i := []string{"", "k", "M", "G"}, 0
	for ; math.Abs(x) >= 1000 && i < len(prefixes)-1; i++ {
		x /= 1000
	}
	return strconv.FormatFloat(x, 'g', 10, 64) + " " + prefixes[i] + unit
}
