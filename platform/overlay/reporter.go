//go:build darwin || windows

package overlay

import "time"

// lookEvery is how often [Events.Windows] is called, because these systems do not say when another
// program's window fills its screen.
const lookEvery = time.Second

// startReporter starts a goroutine that reports events in order. The system's own thread calls post,
// which never blocks.
func startReporter(events Events) (post func(func())) {
	queue := make(chan func(), 64)
	go func() {
		look := time.Tick(lookEvery)
		for {
			select {
			case report := <-queue:
				report()
			case <-look:
				events.Windows()
			}
		}
	}()
	return func(report func()) {
		select {
		case queue <- report:
		default:
		}
	}
}
