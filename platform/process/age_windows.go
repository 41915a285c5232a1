package process

import (
	"strconv"
	"time"
)

// Age says how long ago the process was started.
func (id ID) Age() time.Duration {
	nanoseconds, _ := strconv.ParseInt(id.Started, 10, 64)
	return time.Since(time.Unix(0, nanoseconds))
}
