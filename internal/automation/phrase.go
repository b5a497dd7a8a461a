package automation

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const maxPhraseBytes = 200

// phrase is what some words say about time, before the clock is consulted.
type phrase struct {
	recurs, monthly, next bool
	// relative is set by words such as "in" and "later".
	relative bool
	delay    int64 // from units shorter than a day
	days     int64
	// named says that days comes from a word such as "tomorrow".
	named                 bool
	year, month, monthDay int
	weekdays              int
	timed                 bool
	time                  int64
	// twelveHour is set for an hour that might be before or after noon.
	twelveHour bool
	// usual is the hour that a word such as "evening" stands for.
	usual int64
}

// synonyms are replaced in one pass, between spaces, and the longer come first.
var synonyms = strings.Fields(`half_an_hour=30_m a_quarter_of_an_hour=15_m quarter_of_an_hour=15_m an_hour_and_a_half=90_m half_hour=30_m
	the_day_after_tomorrow=overmorrow day_after_tomorrow=overmorrow a_couple_of=2 from_now=later o'clock=oclock a.m=am p.m=pm
	each=every daily=every_day everyday=every_day hourly=every_hour weekly=every_week monthly=every_month nightly=every_night
	weekdays=every_weekday weekends=every_weekend workday=weekday working_day=weekday business_day=weekday other=2
	monday_to_friday=weekday mon-fri=weekday tonight=today_night noon=12_pm midday=12_pm midnight=00:00
	once_a=every once_an=every a=1 an=1 forty-five=45 fifteen=15 twenty=20 thirty=30 forty=40 fifty=50 sixty=60 ninety=90
	one=1 two=2 three=3 four=4 five=5 six=6 seven=7 eight=8 nine=9 ten=10 eleven=11 twelve=12 first=1_st last_day=31_st`)

var digitLetter, letterDigit = regexp.MustCompile(`(\d)([a-z])`), regexp.MustCompile(`([a-z])(\d)`)

// tokens lowers the words, parts numbers from letters, and replaces synonyms.
func tokens(words string) (all []string) {
	spaced := letterDigit.ReplaceAllString(digitLetter.ReplaceAllString(strings.ToLower(words), "$1 $2"), "$1 $2")
	var rest string
	for word := range strings.FieldsSeq(strings.ReplaceAll(spaced, ",", ", ")) {
		rest += strings.TrimRight(word, ".,!?") + "_"
	}
	for rest != "" {
		word, after, _ := strings.Cut(rest, "_")
		for _, pair := range synonyms {
			if from, to, _ := strings.Cut(pair, "="); strings.HasPrefix(rest, from+"_") {
				word, after = to, rest[len(from)+1:]
				break
			}
		}
		all, rest = append(all, strings.Split(word, "_")...), after
	}
	return all
}

func among(word, list string) bool { return slices.Contains(strings.Fields(list), word) }

func readPhrase(words string) (p phrase, err error) {
	if len(words) > maxPhraseBytes {
		return p, errUnclear
	}
	all := append(tokens(words), "")
	for i, before := 0, ""; i < len(all)-1; before = all[i-1] {
		used := 1
		if word := all[i]; word != "" && '0' <= word[0] && word[0] <= '9' {
			used = p.number(before, word, all[i+1])
		} else if !p.word(before, word) {
			used = 0
		}
		if i += used; used == 0 {
			return p, errUnclear
		}
	}
	if !p.coherent() {
		return p, errUnclear
	}
	return p, nil
}

// coherent refuses words that say nothing, or more than one rule can hold.
func (p phrase) coherent() bool {
	dated, clocked := p.month != 0 || p.monthDay != 0 || p.weekdays != 0, p.timed || p.usual != 0
	switch {
	case p.month != 0 && (p.monthDay == 0 || p.recurs || p.days > 0), p.year != 0 && p.month == 0, p.span() > farthest:
		return false
	case p.delay > 0:
		return !dated && !clocked && !p.named && !p.monthly
	case p.recurs:
		oneDay := p.weekdays&(p.weekdays-1) == 0
		return !p.named && (dated || clocked || p.days > 0 || p.monthly) && (p.weekdays == 0 && p.monthDay == 0 && !p.monthly ||
			p.weekdays == 0 && p.days == 0 ||
			p.monthDay == 0 && !p.monthly && (p.days <= 1 || p.days == 7 || p.days%7 == 0 && oneDay))
	}
	return !p.monthly && p.weekdays&(p.weekdays-1) == 0 && (dated || clocked || p.days > 0) &&
		(p.monthDay == 0 || p.month != 0 || p.weekdays == 0 && p.days == 0 && !p.named)
}

func (p phrase) span() int64 { return p.delay + p.days*day }

// timeOfDay takes a bare hour from 1 to 6 for the afternoon.
func (p phrase) timeOfDay() int64 {
	switch {
	case !p.timed:
		return cmp.Or(p.usual, usualHour) * hour
	case p.usual > 18 && (p.time < 5*hour || p.twelveHour && p.time >= 12*hour): // "tonight at 1" is past midnight
		return day + p.time%(12*hour)
	case p.twelveHour && p.time < 12*hour && (p.usual > 12 || p.usual == 0 && p.time < 7*hour):
		return p.time + 12*hour
	}
	return p.time
}

func unitOf(word string) int64 {
	for i, names := range []string{"s sec secs second seconds", "m min mins minute minutes", "h hr hrs hour hours", "d day days", "w week weeks"} {
		if among(word, names) {
			return []int64{second, minute, hour, day, 7 * day}[i]
		}
	}
	return 0
}

func monthOf(word string) int {
	for month := time.January; month <= time.December && len(word) >= 3; month++ {
		if strings.HasPrefix(strings.ToLower(month.String()), word) {
			return int(month)
		}
	}
	return 0
}

// word takes in one that is not a number, and reports whether it belongs.
func (p *phrase) word(before, word string) bool {
	for weekday := time.Sunday; weekday <= time.Saturday && len(word) >= 3; weekday++ {
		if name := strings.ToLower(weekday.String()) + "s"; strings.HasPrefix(name, word) {
			p.weekdays, p.recurs = p.weekdays|1<<weekday, p.recurs || word == name
			return true
		}
	}
	ahead := slices.Index([]string{"today", "tomorrow", "overmorrow"}, word)
	part := slices.Index([]string{"morning", "afternoon", "evening", "night"}, word)
	switch {
	case ahead >= 0 && !p.named && p.days == 0:
		p.named, p.days = true, int64(ahead)
	case part >= 0 && p.usual == 0:
		p.usual = []int64{usualHour, 15, 18, 20}[part]
	case monthOf(word) > 0 && p.month == 0:
		p.month = monthOf(word)
	case unitOf(word) > 0 && among(before, "every next"):
		return p.lengthen(1, unitOf(word))
	case word == "weekday":
		p.weekdays |= workdays
	case word == "weekend":
		p.weekdays |= everyDay &^ workdays
	default:
		p.recurs, p.monthly, p.next = p.recurs || word == "every", p.monthly || word == "month", p.next || word == "next"
		p.relative = p.relative || among(word, "in after later next")
		return among(word, "every month next in after later at on the of and this t time about")
	}
	return true
}

func (p *phrase) lengthen(count float64, unit int64) bool {
	if count > float64(farthest/unit) {
		return false
	}
	length := int64(math.Round(count*float64(unit/second))) * second
	if unit >= day && length%day == 0 {
		p.days += length / day
	} else {
		p.delay += length
	}
	return length > 0 && !p.named
}

// number takes in a word that starts with a digit, and says how many words it used: none if it does not belong.
func (p *phrase) number(before, word, after string) (used int) {
	count, err := strconv.ParseFloat(word, 64)
	whole, notWhole := strconv.Atoi(word)
	date := strings.Split(word, "-")
	ordinal, ok := among(after, "st nd rd th"), true
	switch used = 1; {
	case err == nil && unitOf(after) > 0:
		used, ok = 2, p.lengthen(count, unitOf(after))
	case len(date) == 3 && len(date[0]) == 4 && p.month == 0 && p.monthDay == 0:
		p.year, p.month, p.monthDay = within(date[0], 9999), within(date[1], 12), within(date[2], 31)
		ok = p.year > 0 && p.month > 0 && p.monthDay > 0
	case notWhole == nil && whole > 1900 && whole <= 9999 && p.month > 0 && p.year == 0:
		p.year = whole
	case p.monthDay == 0 && (ordinal || notWhole == nil && (monthOf(before) > 0 || monthOf(after) > 0 || before == "day" && p.monthly)):
		p.monthDay = within(word, 31)
		if ok = p.monthDay > 0; ordinal {
			used++
		}
	default:
		if among(after, "am pm oclock") {
			used++
		}
		// A bare number is an hour only where nothing else can be meant.
		ok = (used == 2 || before == "at" || strings.Contains(word, ":") || p.named || p.weekdays != 0 || p.usual != 0) && p.clock(word, after)
	}
	if !ok {
		return 0
	}
	return used
}

// within reads a number up to most, and gives -1 for anything else.
func within(digits string, most uint64) int {
	if number, err := strconv.ParseUint(digits, 10, 16); err == nil && number <= most {
		return int(number)
	}
	return -1
}

func (p *phrase) clock(word, half string) bool {
	parts := strings.Split(strings.ReplaceAll(word, ".", ":"), ":")
	var fields [3]int
	for i, part := range parts {
		if i > 2 || i > 0 && len(part) != 2 || within(part, 59) < 0 {
			return false
		}
		fields[i] = within(part, 59)
	}
	hours, halved := fields[0], half == "am" || half == "pm"
	if p.timed || hours > 23 || half == "am" && hours > 12 {
		return false
	}
	if p.twelveHour = !halved && word[0] != '0' && hours <= 12; halved {
		hours %= 12
	}
	if half == "pm" {
		hours += 12
	}
	p.timed, p.time = true, int64(hours)*hour+int64(fields[1])*minute+int64(fields[2])*second
	return true
}
