// Package crew runs short tasks on goroutines that are used again. A new goroutine has to
// grow its stack several times for an event, which costs about as much as the event itself.
package crew

import "sync"

// maxIdle bounds the goroutines that wait for a task.
const maxIdle = 32

// A Crew is like a [sync.WaitGroup]. Its zero value is ready to use.
type Crew struct {
	working sync.WaitGroup

	mu      sync.Mutex
	idle    []chan func() // the last is used first, since its stack is the likeliest to be in the cache
	closing bool
}

// Go starts a task at once, however many are running.
func (c *Crew) Go(task func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	last := len(c.idle) - 1
	if last < 0 {
		c.working.Go(func() { c.work(task) })
		return
	}
	c.idle[last] <- task
	c.idle = c.idle[:last]
}

func (c *Crew) work(task func()) {
	tasks := make(chan func(), 1)
	for task != nil {
		task()
		if !c.rest(tasks) {
			return
		}
		task = <-tasks
	}
}

// rest reports whether a goroutine is to wait for another task.
func (c *Crew) rest(tasks chan func()) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closing || len(c.idle) >= maxIdle {
		return false
	}
	c.idle = append(c.idle, tasks)
	return true
}

// Close waits for the tasks, and ends the goroutines.
func (c *Crew) Close() {
	c.mu.Lock()
	c.closing = true
	for _, tasks := range c.idle {
		close(tasks)
	}
	c.idle = nil
	c.mu.Unlock()
	c.working.Wait()
}
