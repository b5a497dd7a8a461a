package index

import (
	"sync"
	"time"
)

// reportEvery is also how long work must last before it is reported at all.
const reportEvery = 300 * time.Millisecond

// meter thins out the index's progress, and reports its end however that comes.
type meter struct {
	report func(done, total int)

	mu      sync.Mutex
	working int
	last    time.Time
	shown   bool
}

func (m *meter) begin() (end func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.working++; m.working == 1 {
		m.last = time.Now()
	}
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		if m.working--; m.working == 0 {
			m.hide()
		}
	}
}

func (m *meter) busy() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.working > 0
}

func (m *meter) advance(done, total int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch {
	case done >= total:
		m.hide()
	case m.working > 0 && time.Since(m.last) >= reportEvery:
		m.last, m.shown = time.Now(), true
		m.report(done, total)
	}
}

func (m *meter) hide() {
	if m.shown {
		m.shown = false
		m.report(0, 0)
	}
}
