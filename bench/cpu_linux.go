package bench

import (
	"time"

	"golang.org/x/sys/unix"
)

// cpuTime returns what this process has used, or 0 if that is unknown.
func cpuTime() time.Duration {
	var used unix.Timespec
	if unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &used) != nil {
		return 0
	}
	return time.Duration(used.Nano())
}
