package tool

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"alcove/internal/platform/lazyregexp"
)

// findFilter holds the bounds of a call of find. Its times are on the user's clock.
type findFilter struct {
	larger, smaller float64
	before, after   time.Time
}

func readFilter(args Args, now time.Time) (filter findFilter, err error) {
	var failures [4]error
	filter.larger, failures[0] = parseSize(args, "larger", -1)
	filter.smaller, failures[1] = parseSize(args, "smaller", math.Inf(1))
	filter.before, failures[2] = parseDate(args, "before", now)
	filter.after, failures[3] = parseDate(args, "after", now)
	switch err = cmp.Or(failures[:]...); {
	case err != nil:
	case filter.larger >= filter.smaller:
		err = errors.New("no size is both above larger and below smaller; leave one out")
	case !filter.before.IsZero() && !filter.after.Before(filter.before):
		err = errors.New("before must be later than after. For one day, give it as after and the next day as before")
	}
	return filter, err
}

func (f findFilter) hasDates() bool { return !f.before.IsZero() || !f.after.IsZero() }

func (f findFilter) fitsSize(size int64) bool {
	return float64(size) > f.larger && float64(size) < f.smaller
}

func (f findFilter) fitsDate(date time.Time) bool {
	return (f.before.IsZero() || date.Before(f.before)) && !date.Before(f.after)
}

// dates says how the bounds were read, since a model may have meant the day itself or not.
func (f findFilter) dates() (words string) {
	spell := func(date time.Time) string { return strings.TrimSuffix(date.Format("2006-01-02 15:04"), " 00:00") }
	if !f.after.IsZero() {
		words += ", from " + spell(f.after) + " on"
	}
	if !f.before.IsZero() {
		words += ", before " + spell(f.before)
	}
	return words
}

var (
	sizePattern = lazyregexp.New(`^[+>< ]*(\d+(?:\.\d+)?|\d+,\d\d?) *(?:([kmgt])(?:i?b|ilobytes?|egabytes?|igabytes?|erabytes?)?|b|bytes?)?$`)
	agePattern  = lazyregexp.New(`^-?(\d{1,5}) *(h|d|w|mo|y)(?:ours?|ays?|eeks?|nths?|ears?)?(?: ago)?$`)
)

const sizeUnits = "kmgt"

func parseSize(args Args, name string, absent float64) (float64, error) {
	typed := strings.ToLower(strings.TrimSpace(args.String(name)))
	if typed == "" {
		return absent, nil
	}
	parts := sizePattern.FindStringSubmatch(typed)
	if parts == nil {
		return 0, fmt.Errorf(`%s must be a size such as "500KB" or "1.5GB", and is %.40q`, name, typed)
	}
	size, err := strconv.ParseFloat(strings.Replace(parts[1], ",", ".", 1), 64)
	if parts[2] != "" {
		size = math.Ldexp(size, 10*(1+strings.Index(sizeUnits, parts[2])))
	}
	return size, err
}

func SpellSize(size int64) string {
	if size < 1<<10 {
		return fmt.Sprintf("%d B", size)
	}
	value, unit := float64(size)/(1<<10), 0
	for ; value >= 1<<10 && unit < len(sizeUnits)-1; unit++ {
		value /= 1 << 10
	}
	return fmt.Sprintf("%.1f %sB", value, strings.ToUpper(sizeUnits[unit:][:1]))
}

// parseDate takes a day, a time, or an age such as 30d.
func parseDate(args Args, name string, now time.Time) (time.Time, error) {
	typed := strings.TrimSpace(args.String(name))
	today, word := now.Truncate(24*time.Hour), strings.ToLower(typed)
	if date, known := map[string]time.Time{"": {}, "today": today, "yesterday": today.AddDate(0, 0, -1)}[word]; known {
		return date, nil
	}
	if age := agePattern.FindStringSubmatch(word); age != nil {
		n, _ := strconv.Atoi(age[1])
		return map[string]time.Time{
			"h": now.Add(-time.Duration(n) * time.Hour), "d": today.AddDate(0, 0, -n), "w": today.AddDate(0, 0, -7*n),
			"mo": today.AddDate(0, -n, 0), "y": today.AddDate(-n, 0, 0),
		}[age[2]], nil
	}
	spelled := strings.NewReplacer("/", "-", "T", " ").Replace(typed)
	for _, layout := range []string{"2006-1-2", "2006-1-2 15:04", "2006-1-2 15:04:05"} {
		if date, err := time.Parse(layout, spelled); err == nil {
			return date, nil
		}
	}
	for layout, months := range map[string]int{"2006": 12, "2006-1": 1} {
		if start, err := time.Parse(layout, spelled); err == nil && name == "before" {
			return start, nil
		} else if err == nil {
			return start, fmt.Errorf("after needs a day: %q to take in %s, or %q to begin when it has ended",
				start.Format(time.DateOnly), typed, start.AddDate(0, months, 0).Format(time.DateOnly))
		}
	}
	return time.Time{}, fmt.Errorf(`%s must be a date such as "2024-01-31" or "2024-01-31 14:00", without a zone, or an age such as "30d", and is %.40q`, name, typed)
}
