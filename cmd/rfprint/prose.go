package main

import (
	"fmt"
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
