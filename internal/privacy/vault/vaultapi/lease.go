package vaultapi

import "time"

const (
	// Idle is how long an unused vault stays open.
	Idle = 5 * time.Minute
	// drift is how far the clock may be corrected backwards without locking the vault.
	drift = 5 * time.Second
)

// Lease is the time for which a session lasts. It counts by the wall clock alone, because Go's monotonic reading
// stands still while the machine sleeps. The zero value has ended.
type Lease struct {
	// Ends is in milliseconds since 1970.
	Ends   int64
	latest int64
}

// NewLease starts the idle time afresh.
func NewLease(now time.Time) Lease {
	return Lease{Ends: now.UnixMilli() + Idle.Milliseconds(), latest: now.UnixMilli()}
}

// Holds reports whether the lease still runs. A clock that was set back ends it, and one that has ended stays so.
func (l *Lease) Holds(now time.Time) bool {
	l.latest = max(l.latest, now.UnixMilli())
	if l.latest >= l.Ends || l.latest-now.UnixMilli() > drift.Milliseconds() {
		l.Ends = 0
	}
	return l.Ends != 0
}
