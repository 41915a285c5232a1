// Package workers runs short tasks on goroutines that are used again. A new goroutine has to
// grow its stack several times for an event, which costs about as much as the event itself.
package workers

import (
	"sync"
	"time"
)

// Beyond the first few, idle goroutines are ended soon after a rush.
const (
	keptIdle  = 2
	trimAfter = time.Second
)

// A Pool is like a [sync.WaitGroup]. Its zero value is ready to use.
type Pool struct {
	working sync.WaitGroup

	mu       sync.Mutex
	idle     []chan func() // the last is used first, since its stack is the likeliest to be in the cache
	closing  bool
	trimming bool
}

// Go starts a task at once, however many are running.
func (c *Pool) Go(task func()) {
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

func (c *Pool) work(task func()) {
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
func (c *Pool) rest(tasks chan func()) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closing {
		return false
	}
	c.idle = append(c.idle, tasks)
	if len(c.idle) > keptIdle && !c.trimming {
		c.trimming = true
		time.AfterFunc(trimAfter, c.trim)
	}
	return true
}

func (c *Pool) trim() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.trimming = false
	c.dismissAllBut(keptIdle)
}

// dismissAllBut needs the lock.
func (c *Pool) dismissAllBut(kept int) {
	for len(c.idle) > kept {
		close(c.idle[0])
		c.idle = c.idle[1:]
	}
}

// Close waits for the tasks, and ends the goroutines.
func (c *Pool) Close() {
	c.mu.Lock()
	c.closing = true
	c.dismissAllBut(0)
	c.mu.Unlock()
	c.working.Wait()
}
