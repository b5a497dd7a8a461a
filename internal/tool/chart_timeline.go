package tool

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"alcove/internal/sheet/sheetapi"
)

// maxPeriods is the longest time axis, with the periods that have no rows.
const maxPeriods = 20_000

// A calendar numbers the periods that a chart's labels can name, so that neighbours differ by one.
type calendar struct {
	unit   string
	number func(label string) int // of any label, which is a period only if it is spelled back the same
	spell  func(number int) string
}

// calendars are tried in order, so that dates which are all the first of a month count as months.
var calendars = []calendar{
	inYears("%d"), inYears("%d-01-01"), inYears("%d-12-31"),
	inQuarters("%d-Q%d"), inQuarters("%d Q%d"), inQuarters("%dQ%d"),
	inMonths("2006-01", 1), inMonths("2006/01", 1), inMonths("01/2006", 1), inMonths("01-2006", 1), inMonths("Jan 2006", 1),
	inMonths("January 2006", 1), inMonths("Jan", 1), inMonths("January", 1), inMonths("01", 1),
	inMonths(time.DateOnly, 1), inMonths(time.DateOnly, 0),
	inSteps("day", time.DateOnly, 24*time.Hour), inSteps("hour", "2006-01-02 15", time.Hour), inSteps("hour", "2006-01-02 15:04", time.Hour),
}

// inYears takes only numbers near our own time for years: 4711 is a code.
func inYears(format string) calendar {
	return calendar{"year", func(label string) int {
		year, _ := strconv.Atoi(label[:min(len(label), 4)])
		return min(max(year, 1900), 2100)
	}, func(year int) string { return fmt.Sprintf(format, year) }}
}

func inQuarters(format string) calendar {
	return calendar{"quarter", func(label string) int {
		var year, quarter int
		_, _ = fmt.Sscanf(label, format, &year, &quarter) // what fails is not spelled back
		return year*4 + quarter - 1
	}, func(number int) string { return fmt.Sprintf(format, number/4, number%4+1) }}
}

// inMonths names each month by its first day, or with day 0 by its last.
func inMonths(layout string, day int) calendar {
	return calendar{"month", func(label string) int {
		date, _ := time.Parse(layout, label) // what fails is not spelled back
		return date.Year()*12 + int(date.Month()) - day
	}, func(number int) string {
		return time.Date(0, time.Month(number+1), day, 0, 0, 0, 0, time.UTC).Format(layout)
	}}
}

func inSteps(unit, layout string, step time.Duration) calendar {
	seconds := int64(step / time.Second)
	return calendar{unit, func(label string) int {
		date, _ := time.Parse(layout, label) // what fails is not spelled back
		return int(date.Unix() / seconds)
	}, func(number int) string { return time.Unix(int64(number)*seconds, 0).UTC().Format(layout) }}
}

// point is a row of a result, by its index, and its period.
type point struct{ row, period int }

// timeline is the rows of a result whose labels are periods.
type timeline struct {
	calendar
	points []point
	// undated are the rows whose label is blank or no period.
	undated []int
}

// timelineOf finds the calendar that fits the most labels. Without one that fits most of those that are not blank,
// the labels are no time axis.
func timelineOf(rows [][]string) (best timeline, found bool) {
	for _, one := range calendars {
		line := timeline{calendar: one}
		for i, row := range rows {
			if period := one.number(row[0]); one.spell(period) == row[0] {
				line.points = append(line.points, point{i, period})
			} else {
				line.undated = append(line.undated, i)
			}
		}
		if len(line.points) > len(best.points) {
			best = line
		}
	}
	others := slices.DeleteFunc(slices.Clone(best.undated), func(i int) bool { return rows[i][0] == "" })
	if slices.ContainsFunc(others, func(i int) bool { return unicode.IsDigit(rune(rows[i][0][0])) }) {
		return best, false // a time between two hours, or a code, belongs where it is
	}
	// 10 and 12 are plain numbers, unless a leading zero beside them shows that they are months.
	plain := !slices.ContainsFunc(best.points, func(one point) bool { return len(rows[one.row][0]) > 2 || rows[one.row][0][0] == '0' })
	return best, len(best.points) > len(others) && !plain
}

// spreadOverTime gives each period from the first to the last a row, so that those without any do not close up,
// and puts the undated rows last. It returns how many those are, and what the user should know.
func spreadOverTime(kind string, reply *sheetapi.Result) (undated int, notes []string, err error) {
	line, found := timelineOf(reply.Page.Rows)
	if !found {
		return 0, nil, nil
	}
	direction, ordered := line.order(kind)
	if !ordered {
		return 0, nil, nil
	}
	step := line.stride()
	first, last := line.points[0].period, line.points[len(line.points)-1].period
	if (last-first)*direction/step >= maxPeriods {
		return 0, nil, fmt.Errorf("%s to %s is more than %d %ss. Check for a mistyped date, or group by month or year",
			line.spell(first), line.spell(last), maxPeriods, line.unit)
	}
	var page sheetapi.Page
	add := func(row []string, kinds string) {
		page.Rows, page.Kinds = append(page.Rows, row), append(page.Kinds, kinds)
	}
	series, next := len(reply.Columns)-1, first
	for _, one := range line.points {
		kinds := reply.Page.Kinds[one.row]
		for ; (one.period-next)*direction > 0; next += step * direction {
			add(append([]string{line.spell(next)}, make([]string, series)...), kinds[:1]+strings.Repeat(string(sheetapi.KindEmpty), series))
		}
		add(reply.Page.Rows[one.row], kinds)
		next = one.period + step*direction
	}
	if gaps := len(page.Rows) - len(line.points); gaps > 0 {
		notes = append(notes, "Left as gaps: "+counted(gaps, line.unit)+" without rows.")
	}
	for _, row := range line.undated {
		add(reply.Page.Rows[row], reply.Page.Kinds[row])
	}
	if len(line.undated) > 0 {
		notes = append(notes, "Rows without a date are drawn apart, at the end.")
	}
	reply.Page = page
	return len(line.undated), notes, nil
}

// order gives 1 for time that runs forwards and -1 for backwards. Bars in no order of time are a ranking, and
// months without a year may start anywhere. Any other line is sorted.
func (t *timeline) order(kind string) (direction int, ordered bool) {
	for _, direction := range []int{1, -1} {
		if slices.IsSortedFunc(t.points, func(a, b point) int { return direction * cmp.Compare(a.period, b.period) }) {
			return direction, direction > 0 || t.hasYears()
		}
	}
	if kind != "line" || !t.hasYears() {
		return 0, false
	}
	slices.SortStableFunc(t.points, func(a, b point) int { return cmp.Compare(a.period, b.period) })
	return 1, true
}

func (t *timeline) hasYears() bool { return t.unit != "month" || t.points[0].period >= 12 }

// stride is 7 for days that are all whole weeks apart, which then count as weeks.
func (t *timeline) stride() int {
	if t.unit != "day" || len(t.points) < 3 || slices.ContainsFunc(t.points, func(one point) bool { return (one.period-t.points[0].period)%7 != 0 }) {
		return 1
	}
	t.unit = "week"
	return 7
}
