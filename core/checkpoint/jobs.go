package checkpoint

import "time"

// A job is a piece of a project's work.
type job struct {
	work func() error
	done chan struct{}
}

// enqueue runs a project's jobs one at a time, in order. It needs the lock.
func (k *Manager) enqueue(p *project, work func() error) (done <-chan struct{}) {
	j := job{work: work, done: make(chan struct{})}
	if k.stopped {
		close(j.done)
		return j.done
	}
	p.last = j.done
	p.usedAt = time.Now()
	p.pending++
	k.queues[p] = append(k.queues[p], j)
	if p.pending == 1 {
		k.jobs.Go(func() { k.workThrough(p) })
	}
	return j.done
}

func (k *Manager) workThrough(p *project) {
	for more := true; more; {
		k.mu.Lock()
		j := k.queues[p][0]
		k.queues[p] = k.queues[p][1:]
		k.mu.Unlock()

		k.complain(j.work())

		k.mu.Lock()
		p.pending--
		more = p.pending > 0
		if !more {
			p.overdue = false
			delete(k.queues, p)
		}
		k.mu.Unlock()
		close(j.done)
	}
}
