package bulkjson

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

const byteOrderMark = "\uFEFF"

// Lines calls each with the value on every line that is not blank. Lines count
// from 1. An error from each ends the reading and is returned as it is.
func Lines(r io.Reader, each func(line int, v Value) error) error {
	var parser Parser
	scanner := bufio.NewScanner(r)
	scanner.Buffer(make([]byte, 64<<10), MaxBytes)
	line := 1
	for ; scanner.Scan(); line++ {
		text := bytes.TrimPrefix(scanner.Bytes(), []byte(byteOrderMark))
		if len(bytes.TrimSpace(text)) == 0 {
			continue
		}
		v, err := parser.Parse(text)
		if err != nil {
			return fmt.Errorf("line %d: %w", line, err)
		}
		if err := each(line, v); err != nil {
			return err
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d: %w", line, errSize)
	}
	return scanner.Err()
}
