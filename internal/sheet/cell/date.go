package cell

import (
	"math"
	"strconv"
	"time"
)

const (
	dayMillis = 86_400_000
	// The serials of 1970-01-01 in the two date systems.
	unixSerial1900, unixSerial1904 = 25569, 24107
	// leapSerial is 1900-02-29, a day that only Excel has.
	leapSerial = 60
	// No serial beyond this is a date with a four-digit year.
	maxSerial = 3_000_000
)

// time spells a serial to the millisecond, with whatever it holds that the format would hide.
func (f Format) time(serial float64, date1904 bool) (string, bool) {
	if math.Abs(serial) > maxSerial {
		return "", false
	}
	millis := int64(math.Round(serial * dayMillis))
	out := make([]byte, 0, 32)
	dayZero := millis >= 0 && millis < dayMillis
	if f.elapsed || !f.date && millis < dayMillis || dayZero && f.clock && !date1904 {
		if millis < 0 {
			out, millis = append(out, '-'), -millis
		}
		return string(appendClock(out, millis, f.seconds || f.date)), true
	}
	if dayZero && !date1904 {
		return "", false
	}
	clock := (millis%dayMillis + dayMillis) % dayMillis
	year, month, day := civil((millis-clock)/dayMillis, date1904)
	if year < 1 || year > 9999 {
		return "", false
	}
	out = appendPair(appendPair(out, year/100), year%100)
	out = appendPair(append(out, '-'), int(month))
	out = appendPair(append(out, '-'), day)
	if f.clock || clock != 0 {
		out = appendClock(append(out, ' '), clock, true)
	}
	return string(out), true
}

func civil(serial int64, date1904 bool) (year int, month time.Month, day int) {
	switch {
	case date1904:
		serial += unixSerial1900 - unixSerial1904
	case serial == leapSerial:
		return 1900, time.February, 29
	case serial > 0 && serial < leapSerial:
		serial++
	}
	return time.UnixMilli((serial - unixSerial1900) * dayMillis).UTC().Date()
}

func appendClock(out []byte, millis int64, seconds bool) []byte {
	hours, rest := millis/3_600_000, int(millis%3_600_000)
	if hours < 10 {
		out = append(out, '0')
	}
	out = appendPair(append(strconv.AppendInt(out, hours, 10), ':'), rest/60_000)
	if rest %= 60_000; seconds || rest != 0 {
		out = appendPair(append(out, ':'), rest/1000)
	}
	if rest %= 1000; rest != 0 {
		out = appendPair(append(out, '.', byte('0'+rest/100)), rest%100)
	}
	return out
}

func appendPair(out []byte, n int) []byte { return append(out, byte('0'+n/10), byte('0'+n%10)) }

// Serial gives the number that stands for a moment's wall clock in the 1900 system.
func Serial(moment time.Time) float64 {
	_, offset := moment.Zone()
	serial := float64(moment.UnixMilli()+int64(offset)*1000)/dayMillis + unixSerial1900
	if serial >= 2 && serial < leapSerial+1 {
		serial--
	}
	return serial
}
