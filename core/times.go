package core

import "time"

// Earliest returns the earlier of two times. The zero time means "never", and so is later than any other.
func Earliest(a, b time.Time) time.Time {
	if a.IsZero() {
		return b
	}
	if !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// NextAlignedTick is [time.After] for a loop that polls. It fires at the next whole multiple of period,
// so that all such loops wake up together, which costs little more than waking one of them.
func NextAlignedTick(period time.Duration) <-chan time.Time {
	now := time.Now()
	next := now.Truncate(period).Add(period)
	return time.After(next.Sub(now))
}
