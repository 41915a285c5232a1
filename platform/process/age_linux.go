package process

import (
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// tick is the unit of times in /proc, on every architecture that Go supports.
const tick = 10 * time.Millisecond

// Age says how long ago the process was started.
func (id ID) Age() time.Duration {
	_, sinceBoot, _ := strings.Cut(id.Started, "/")
	ticks, _ := strconv.ParseInt(sinceBoot, 10, 64)
	var uptime unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime) // every kernel has this clock
	return time.Duration(uptime.Nano()) - time.Duration(ticks)*tick
}
