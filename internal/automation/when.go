package automation

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"
)

const (
	shortestInterval = minute
	farthest         = 3660 * day
	everyDay         = 0b1111111
	workdays         = 0b0111110
	usualHour        = 9
)

var (
	errUnclear = errors.New("it is not clear when that is")
	errPast    = errors.New("that time has passed")
)

// When is a first run, and the rule for those that follow, if any do.
type When struct {
	First int64 `json:"first"`
	// Every is an interval of elapsed time. The other rules go by the local calendar, at Time after midnight.
	Every     int64 `json:"every,omitempty"`
	EveryDays int64 `json:"everyDays,omitempty"`
	// Weekdays has a bit for each day, from Sunday.
	Weekdays int `json:"weekdays,omitempty"`
	// MonthDay falls on the last day of a month that is too short.
	MonthDay int   `json:"monthDay,omitempty"`
	Time     int64 `json:"time,omitempty"`
}

// ParseWhen reads plain words such as "in 20 minutes" or "every weekday at 9". Its error shows how to put them.
func ParseWhen(words string, clock Clock) (When, error) {
	now := clock.Now()
	said, err := readPhrase(words)
	var when When
	if err == nil {
		when, err = said.resolve(clock, now)
	}
	if err == nil && when.First-now > farthest {
		err = errors.New("that is more than ten years away")
	}
	if err != nil {
		return When{}, fmt.Errorf(`%.80q: %w. It is now %s. Put it like "in 20 minutes", "at 17:30", "tomorrow 9am", `+
			`"%s 09:00", "every weekday at 9" or "every 2 hours"`,
			words, err, clock.Spell(now), calendar(clock.wall(now)+7*day).Format(time.DateOnly))
	}
	return when, nil
}

func (p phrase) resolve(clock Clock, now int64) (When, error) {
	switch {
	case p.recurs:
		return p.recurring(clock, now)
	case p.delay > 0:
		return When{First: now + p.span()}, nil
	}
	today := clock.midnight(now)
	date, step := today+p.days*day, int64(0)
	switch {
	case p.days > 0 && !p.timed && p.usual == 0 && !p.named:
		return When{First: clock.instant(clock.wall(now) + p.days*day)}, nil
	case p.month > 0:
		year := cmp.Or(p.year, calendar(today).Year())
		if p.year == 0 && dateOf(year, p.month, p.monthDay) < today {
			year++
		}
		if date = dateOf(year, p.month, p.monthDay); calendar(date).Day() != p.monthDay {
			return When{}, errors.New("there is no such date")
		}
	case p.named || p.days > 0:
	case p.weekdays != 0 || p.monthDay != 0:
		if p.next {
			now = clock.instant(today+day) - 1
		}
		return When{First: When{Weekdays: p.weekdays, MonthDay: p.monthDay, Time: p.timeOfDay()}.After(now, clock)}, nil
	default:
		step = day
	}
	if p.weekdays != 0 && p.weekdays != 1<<calendar(date).Weekday() {
		return When{}, errors.New("that date is a " + calendar(date).Weekday().String())
	}
	at := p.timeOfDay()
	candidates := []int64{at, at + step}
	if p.twelveHour && p.usual == 0 && at < 12*hour {
		candidates = []int64{at, at + 12*hour, at + step}
	}
	for _, candidate := range candidates {
		if first := clock.instant(date + candidate); first > now {
			return When{First: first}, nil
		}
	}
	return When{}, errPast
}

func dateOf(year, month, monthDay int) int64 {
	return time.Date(year, time.Month(month), monthDay, 0, 0, 0, 0, time.UTC).UnixMilli()
}

func (p phrase) recurring(clock Clock, now int64) (When, error) {
	if p.delay > 0 {
		if p.span() < shortestInterval {
			return When{}, errors.New("the shortest interval is one minute")
		}
		return When{First: now + p.span(), Every: p.span()}, nil
	}
	when := When{Weekdays: p.weekdays, MonthDay: p.monthDay, Time: p.timeOfDay()}
	switch {
	case p.monthly:
		when.MonthDay = cmp.Or(p.monthDay, calendar(clock.wall(now)).Day())
	case p.days == 7:
		when.Weekdays = cmp.Or(p.weekdays, 1<<calendar(clock.wall(now)).Weekday())
	case p.days > 1:
		return When{First: when.After(now, clock), EveryDays: p.days, Time: when.Time}, nil
	case p.monthDay == 0:
		when.Weekdays = cmp.Or(p.weekdays, everyDay)
	}
	when.First = when.After(now, clock)
	return when, nil
}

// Recurs reports whether there is more than one run.
func (w When) Recurs() bool {
	return w.Every != 0 || w.EveryDays != 0 || w.Weekdays != 0 || w.MonthDay != 0
}

// After gives the first time after an instant that the rule names.
func (w When) After(instant int64, clock Clock) int64 {
	if w.Every > 0 {
		return w.First + (max(instant-w.First, -w.Every)+w.Every)/w.Every*w.Every
	}
	date := clock.midnight(instant) - day
	for !w.fallsOn(date, clock) || clock.instant(date+w.Time) <= instant {
		date += day
	}
	return clock.instant(date + w.Time)
}

func (w When) fallsOn(date int64, clock Clock) bool {
	switch on := calendar(date); {
	case w.EveryDays > 0:
		return (date-clock.midnight(w.First-w.Time+12*hour))/day%w.EveryDays == 0
	case w.MonthDay > 0:
		return on.Day() == w.MonthDay || on.Day() < w.MonthDay && calendar(date+day).Day() == 1
	default:
		return w.Weekdays == 0 || w.Weekdays&(1<<on.Weekday()) != 0
	}
}

// Label says the rule in words that follow a verb, such as "every weekday at 09:00".
func (w When) Label(clock Clock) string {
	var days string
	switch {
	case !w.Recurs():
		return "on " + clock.Spell(w.First)
	case w.Every > 0:
		return "every " + spellInterval(w.Every)
	case w.EveryDays > 0:
		days = spellInterval(w.EveryDays * day)
	case w.MonthDay > 0:
		days = fmt.Sprintf("month on day %d", w.MonthDay)
	case w.Weekdays == everyDay:
		days = "day"
	case w.Weekdays == workdays:
		days = "weekday"
	default:
		var names []string
		for i := 1; i <= 7; i++ {
			if w.Weekdays&(1<<(i%7)) != 0 {
				names = append(names, time.Weekday(i%7).String())
			}
		}
		days = strings.Join(names, " and ")
	}
	return "every " + days + calendar(w.Time).Format(" at 15:04")
}

func spellInterval(length int64) string {
	size, name := second, "second"
	for i, larger := range []int64{minute, hour, day} {
		if length%larger == 0 {
			size, name = larger, []string{"minute", "hour", "day"}[i]
		}
	}
	if length == size {
		return name
	}
	return fmt.Sprintf("%d %ss", length/size, name)
}
