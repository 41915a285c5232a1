package core

import "time"

// Earliest gives the earlier of two times. It takes the zero time for never.
func Earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// NextBeat is [time.After] for a loop that polls. It ends at the next whole multiple of a
// period, so that such loops wake up together, which costs little more than one of them.
func NextBeat(period time.Duration) <-chan time.Time {
	now := time.Now()
	return time.After(now.Truncate(period).Add(period).Sub(now))
}
