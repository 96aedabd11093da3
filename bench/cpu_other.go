//go:build !linux

package bench

import "time"

func cpuTime() time.Duration { return 0 }
