package checkpoint

import "time"

// A job is a piece of a project's work.
type job struct {
	work func() error
	done chan struct{}
}

// enqueue adds a job to a project, whose jobs run one at a time and in order. The caller holds m.mu.
func (m *Manager) enqueue(p *project, work func() error) (done <-chan struct{}) {
	j := job{work: work, done: make(chan struct{})}
	if m.stopped {
		close(j.done)
		return j.done
	}
	p.last = j.done
	p.usedAt = time.Now()
	p.pending++
	m.queues[p] = append(m.queues[p], j)
	if p.pending == 1 {
		m.jobs.Go(func() { m.workThrough(p) })
	}
	return j.done
}

// workThrough runs a project's jobs until none is left.
func (m *Manager) workThrough(p *project) {
	for more := true; more; {
		m.mu.Lock()
		j := m.queues[p][0]
		m.queues[p] = m.queues[p][1:]
		m.mu.Unlock()

		m.reportProblem(j.work())

		m.mu.Lock()
		p.pending--
		more = p.pending > 0
		if !more {
			p.overdue = false
			delete(m.queues, p)
		}
		m.mu.Unlock()
		close(j.done)
	}
}
