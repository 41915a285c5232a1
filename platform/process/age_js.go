package process

import "time"

// Age is unknown, since a page can see no process.
func (ID) Age() time.Duration { return 0 }
