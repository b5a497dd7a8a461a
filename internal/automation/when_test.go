package automation

import (
	"strings"
	"testing"
	"time"
)

func utc(text string) int64 {
	instant, _ := time.Parse("2006-01-02 15:04", text)
	return instant.UnixMilli()
}

// berlin is a clock in that zone during 2027.
func berlin(now func() int64) Clock {
	from, to := utc("2027-03-28 01:00"), utc("2027-10-31 01:00")
	return Clock{Now: now, Offset: func(instant int64) int64 {
		if from <= instant && instant < to {
			return 2 * hour
		}
		return hour
	}}
}

// friday is 26 March at 14:00, two days before the clocks go forward.
var friday = berlin(func() int64 { return utc("2027-03-26 13:00") })

func TestParseWhen(t *testing.T) {
	for words, want := range map[string]string{
		"in 20 minutes": "26 Mar 14:20", "1h30m": "26 Mar 15:30", "in half an hour": "26 Mar 14:30", "in 3 days": "29 Mar 14:00",
		"at 17:30": "26 Mar 17:30", "at 5": "26 Mar 17:00", "at 09:00": "27 Mar 09:00", "tomorrow 9am": "27 Mar 09:00",
		"tonight": "26 Mar 20:00", "noon": "27 Mar 12:00", "next Friday at 4 p.m.": "2 Apr 16:00", "April 5th": "5 Apr 09:00",
		"2027-03-28 02:30": "28 Mar 03:30", "every weekday at 9": "29 Mar 09:00, 30 Mar 09:00",
		"every day at 9": "27 Mar 09:00, 28 Mar 09:00", "every 2 hours": "26 Mar 16:00, 26 Mar 18:00",
		"Mondays and Thursdays at 8:15": "29 Mar 08:15, 1 Apr 08:15", "every month on the 31st": "31 Mar 09:00, 30 Apr 09:00",
		"every other week on Monday": "29 Mar 09:00, 12 Apr 09:00",
		"":                           "not clear", "soon": "not clear", "20": "not clear", "3/4/2027": "not clear", "at 25:00": "not clear",
		"in 0 minutes": "not clear", "2027-02-30": "no such date", "today at 08:00": "has passed", "every 5 seconds": "shortest",
	} {
		when, err := ParseWhen(words, friday)
		got := calendar(friday.wall(when.First)).Format("2 Jan 15:04")
		if when.Recurs() {
			got += calendar(friday.wall(when.After(when.First, friday))).Format(", 2 Jan 15:04")
		}
		if err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %s, %v; want %s", words, got, err, want)
		}
	}
}

func TestAnHourThatComesTwiceRunsOnce(t *testing.T) {
	when, first := When{Weekdays: everyDay, Time: 150 * minute}, utc("2027-10-31 00:30")
	if when.After(first-1, friday) != first || when.After(first, friday) != utc("2027-11-01 01:30") {
		t.Error(friday.Spell(when.After(first, friday)))
	}
}

func TestFindWhen(t *testing.T) {
	for sentence, want := range map[string]string{
		"Remind me in 20 minutes to stretch.":        "in 20 minutes|Remind me to stretch.",
		"remind me tomorrow to call Ann at 5":        "tomorrow at 5|remind me to call Ann",
		"remind me at 9 to stretch every day":        "at 9 every day|remind me to stretch",
		"send the Monday report every weekday at 9.": "every weekday at 9|send the Monday report",
		"book 2 days of leave":                       "|book 2 days of leave",
	} {
		if when, rest := FindWhen(sentence); when+"|"+rest != want {
			t.Errorf("%q gives %q and %q", sentence, when, rest)
		}
	}
}

func FuzzParseWhen(f *testing.F) {
	for _, seed := range []string{"in 1.5 hours", "every other monday at 9pm", "2027-04-05T09:00", "5th of may 2028", "every 2 days tonight at 1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, words string) {
		FindWhen(words)
		when, err := ParseWhen(words, friday)
		if err == nil && (when.First <= friday.Now() || when.Label(friday) == "" || when.Recurs() && when.After(when.First, friday) <= when.First) {
			t.Errorf("%q gives %+v", words, when)
		}
	})
}
