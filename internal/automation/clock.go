// Package automation keeps and runs what Alcove does unattended: watches on folders, reminders and scheduled prompts.
package automation

import "time"

const (
	second = int64(1000)
	minute = 60 * second
	hour   = 60 * minute
	day    = 24 * hour
)

// Clock is the user's wall clock. Instants are milliseconds since 1970, which carry no monotonic reading,
// so time that passes while the machine sleeps counts.
type Clock struct {
	Now func() int64
	// Offset is how many milliseconds local time is ahead of UTC at an instant.
	Offset func(instant int64) int64
}

// SystemClock is the clock and the zone of the operating system.
func SystemClock() Clock {
	return Clock{
		Now: func() int64 { return time.Now().UnixMilli() },
		Offset: func(instant int64) int64 {
			_, seconds := time.UnixMilli(instant).Zone()
			return int64(seconds) * second
		},
	}
}

// calendar reads a wall time, which is local time counted as if it were UTC.
func calendar(wall int64) time.Time { return time.UnixMilli(wall).UTC() }

func (c Clock) wall(instant int64) int64 { return instant + c.Offset(instant) }

// midnight is the wall time at which an instant's day began.
func (c Clock) midnight(instant int64) int64 { return c.wall(instant) / day * day }

// instant is when the clock shows a wall time: the first time if it does so twice, and just after the gap if never.
func (c Clock) instant(wall int64) int64 {
	early, late := wall-c.Offset(wall-day), wall-c.Offset(wall+day)
	if c.wall(early) != wall && c.wall(late) == wall {
		return late
	}
	return early
}

// Spell gives an instant in local words, such as "Tue 5 Jan 2027 at 09:00".
func (c Clock) Spell(instant int64) string {
	return calendar(c.wall(instant)).Format("Mon 2 Jan 2006 at 15:04")
}
