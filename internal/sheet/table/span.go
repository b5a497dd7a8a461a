package table

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// span is a duration, or a time of day as the time since midnight.
type span struct {
	seconds float64
	short   bool // it has two parts, as 3:45 does, which may be hours and minutes or minutes and seconds
}

var (
	halfDay = regexp.MustCompile(`^(\d\d?)(?:[:.]([0-5]\d)(?::([0-5]\d))?)?[\s\p{Zs}]*([ap])\.?m\.?$`)
	// A lone m or s is as often metres, millions or a plural, so hours or "min" must be there.
	inUnits = regexp.MustCompile(`^(?:pt)?(?:(\d+(?:\.\d\d?)?) ?(?:h|hrs?|hours?) ?)?(?:(\d+) ?(m|mins?|minutes?)\.? ?)?(?:(\d+) ?(?:s|secs?|seconds?))?$`)
)

func parseSpan(text string) (span, bool) {
	if len(text) < 2 || len(text) > 32 || !isDigit(text[0]) && text[0] != '-' && !strings.HasPrefix(text, "PT") {
		return span{}, false
	}
	if s, ok := parseColons(text); ok || !strings.ContainsAny(text, "hmHM") {
		return s, ok
	}
	lower := strings.ToLower(text)
	if m := halfDay.FindStringSubmatch(lower); m != nil {
		hour := smallNumber(m[1])
		seconds := hour%12*3600 + smallNumber(m[2])*60 + smallNumber(m[3])
		if m[4] == "p" {
			seconds += 12 * 3600
		}
		return span{seconds: float64(seconds)}, hour <= 12
	}
	m := inUnits.FindStringSubmatch(lower)
	if m == nil || m[1] == "" && m[4] == "" && m[3] == "m" && lower[0] != 'p' || len(m[2]) > 9 || len(m[4]) > 9 {
		return span{}, false
	}
	hours, _ := strconv.ParseFloat(m[1], 64) // none is 0
	return span{seconds: hours*3600 + float64(smallNumber(m[2]))*60 + float64(smallNumber(m[4]))}, true
}

// parseColons reads h:mm and h:mm:ss, with any number of hours, a sign, and a fraction of a second.
func parseColons(text string) (s span, ok bool) {
	rest, negative := strings.CutPrefix(text, "-")
	rest, fraction, pointed := strings.Cut(rest, ".")
	parts := strings.SplitN(rest, ":", 4)
	if len(parts) < 2 || len(parts) > 3 || countDigits(fraction) != len(fraction) || pointed && fraction == "" {
		return s, false
	}
	for i, part := range parts {
		if part == "" || len(part) > 9 || countDigits(part) != len(part) || i > 0 && (len(part) != 2 || part[0] > '5') {
			return s, false
		}
		s.seconds = s.seconds*60 + float64(smallNumber(part))
	}
	if pointed { // so the last part is seconds, also in 3:45.2
		part, _ := strconv.ParseFloat("0."+fraction, 64)
		s.seconds += part
	} else if len(parts) == 2 {
		s.seconds, s.short = s.seconds*60, true
	}
	if negative {
		s.seconds = 0 - s.seconds
	}
	return s, true
}

// clockText spells seconds as hh:mm:ss, which SQLite's functions for times understand.
func clockText(seconds float64) string { return spellSpan(seconds, "%s%02d:%02d:%02d") }

// FormatSpan spells a computed time. A short one has two parts, so that it is right in whichever units they were.
func FormatSpan(seconds float64, short bool) string {
	if !short {
		return spellSpan(seconds, "%s%d:%02d:%02d")
	}
	whole, hundredths := math.Modf(math.Round(math.Abs(seconds)/0.6) / 100)
	text := fmt.Sprintf("%d:%02d", int64(whole)/60, int64(whole)%60) + decimals(hundredths, 2)
	if seconds < 0 {
		return "-" + text
	}
	return text
}

func spellSpan(seconds float64, layout string) string {
	sign := ""
	if seconds < 0 {
		sign = "-"
	}
	whole, fraction := math.Modf(math.Round(math.Abs(seconds)*1000) / 1000)
	n := int64(whole)
	return fmt.Sprintf(layout, sign, n/3600, n/60%60, n%60) + decimals(fraction, 3)
}

func decimals(fraction float64, places int) string {
	return strings.TrimRight(strconv.FormatFloat(fraction, 'f', places, 64)[1:], "0.")
}
