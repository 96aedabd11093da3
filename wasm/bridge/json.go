//go:build js

package main

import (
	"encoding/json"
	"math"
	"strings"

	"github.com/rfprint/rfprint/engine/report"
)

// number is null where JSON has no such value.
type number float64

func (n number) MarshalJSON() ([]byte, error) {
	if math.IsNaN(float64(n)) || math.IsInf(float64(n), 0) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}

func orNull[T any](value T, known bool) *T {
	if !known {
		return nil
	}
	return &value
}

func textOrNull(text string) *string { return orNull(text, text != "") }

func markup(blocks []report.Block) string {
	var html strings.Builder
	for _, block := range blocks {
		html.WriteString(report.HTML(block))
	}
	return html.String()
}
