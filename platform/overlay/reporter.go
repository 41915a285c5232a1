//go:build darwin || windows

package overlay

import "time"

// These systems do not say when another program's window fills its screen.
const lookEvery = time.Second

// relay gives a way to report events from the system's own thread, in order.
func startReporter(events Events) (post func(func())) {
	queue := make(chan func(), 64)
	go func() {
		for look := time.Tick(lookEvery); ; {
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
