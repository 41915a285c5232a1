package process

import "time"

// Age says how long ago the process was started.
func (id ID) Age() time.Duration {
	sinceEpoch, _ := time.ParseDuration(id.Started + "s")
	return time.Since(time.Unix(0, 0).Add(sinceEpoch))
}
