package burst

import (
	"fmt"
	"strconv"
)

// Cut says where a recording's bursts are. A positive Cut is the length of back-to-back bursts.
type Cut int

const (
	// Auto takes an array's rows, SigMF annotations or a file of one packet as
	// they come, and detects the bursts of anything else.
	Auto Cut = 0
	// Detect finds bursts by their power.
	Detect Cut = -1
	// Whole takes a file, or each row of an array, as one burst.
	Whole Cut = -2
)

var cutNames = [...]string{-Auto: "auto", -Detect: "detect", -Whole: "whole"}

func (c Cut) String() string {
	if c <= Auto && c >= Whole {
		return cutNames[-c]
	}
	return strconv.Itoa(int(c))
}

// MarshalText writes what UnmarshalText reads.
func (c Cut) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads auto, detect, whole or a length.
func (c *Cut) UnmarshalText(text []byte) error {
	for i, name := range cutNames {
		if name == string(text) {
			*c = Cut(-i)
			return nil
		}
	}
	length, err := strconv.Atoi(string(text))
	if err != nil || length < 2 || length > MaxLength {
		return fmt.Errorf("a cut is auto, detect, whole, or a burst length from 2 to %d, not %q", MaxLength, text)
	}
	*c = Cut(length)
	return nil
}
