// Package workers runs short tasks on goroutines that are used again. A new goroutine has to
// grow its stack several times for an event, which costs about as much as the event itself.
package workers

import (
	"sync"
	"time"
)

// Idle goroutines beyond keptIdle are ended trimAfter after a rush.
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
func (p *Pool) Go(task func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	last := len(p.idle) - 1
	if last < 0 {
		p.working.Go(func() { p.work(task) })
		return
	}
	p.idle[last] <- task
	p.idle = p.idle[:last]
}

func (p *Pool) work(task func()) {
	tasks := make(chan func(), 1)
	for task != nil {
		task()
		if !p.markIdle(tasks) {
			return
		}
		task = <-tasks
	}
}

// markIdle offers a goroutine's channel for the next task. It reports false if the pool is closing.
func (p *Pool) markIdle(tasks chan func()) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closing {
		return false
	}
	p.idle = append(p.idle, tasks)
	if len(p.idle) > keptIdle && !p.trimming {
		p.trimming = true
		time.AfterFunc(trimAfter, p.trim)
	}
	return true
}

func (p *Pool) trim() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.trimming = false
	p.endIdleBeyond(keptIdle)
}

// endIdleBeyond ends the goroutines that have been idle longest, until only kept are left. The caller holds the lock.
func (p *Pool) endIdleBeyond(kept int) {
	for len(p.idle) > kept {
		close(p.idle[0])
		p.idle = p.idle[1:]
	}
}

// Close waits for the tasks, and ends the goroutines.
func (p *Pool) Close() {
	p.mu.Lock()
	p.closing = true
	p.endIdleBeyond(0)
	p.mu.Unlock()
	p.working.Wait()
}
