package table

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

var numberCases = map[string]string{ // with a decimal point, then with a decimal comma
	"12": "12 12", "-0": "0 0", "1,234": "1234 1.234", "0.123": "0.123 -", "1234,567": "- 1234.567", ".5": "0.5 -",
	"1.234.567": "- 1234567", "1 234,5": "- 1234.5", "1\u202f234": "1234 1234", "1'234.50": "1234.5 -", "12,34,567": "1234567 -",
	"($1,200.50)": "-1200.5 -", "−3": "-3 -3", "3-": "-3 -3", "-€ 3": "-3 -3", "CHF 5.–": "5 5", "Fr. 5": "5 5", "+7": "7 7",
	"1.5E+3": "1500 -", "1,5e-3": "- 0.0015", "7 %": "0.07 0.07", "$.50": "0.5 -",
	"500.00 CR": "500 -", "$3.10DR": "-3.1 -", "Dr 12.50": "-12.5 -", "12,00 S": "- -12", "1,200円": "1200 1.2", "▲30": "-30 -30", "$5 USD": "5 5", "5 руб.": "5 5",
	"CR2032": "- -", "3 dB": "- -", "$5 EUR": "- -", "-5 CR": "- -",
	"1.2.3": "- -", "12 34": "- -", "--1": "- -", "1e999": "- -", "5kg": "- -", "0x10": "- -", "1_000": "- -", "18+": "- -", "1-2": "- -", "(1": "- -",
}

var dateCases = map[string]string{ // one value stands for both readings
	"2024-1-5": "2024-01-05", "2024/01/05 9:05": "2024-01-05 09:05:00", "2024-01-05T00:00:00.000Z": "2024-01-05",
	"2024-01-05T10:00:00.250+0200": "2024-01-05 10:00:00.25+02:00", "5-Jan-24": "2024-01-05", "2026年1月5日": "2026-01-05",
	"2026년 1월 5일 9:30": "2026-01-05 09:30:00", "20260105": "2026-01-05", "8年1月5日": "", "2024-01-05 1:00 PM GMT+2": "2024-01-05 13:00:00+02:00",
	"Friday, January 5th, 2024 12:30 AM": "2024-01-05 00:30:00", "5. März 2024": "2024-03-05", "5 de enero de 2024": "2024-01-05",
	"1/2/24 1:00 pm": "2024-02-01 13:00:00|2024-01-02 13:00:00", "29.02.2024": "2024-02-29|",
	"29.02.2023": "", "2024-13-01": "", "Jan 2024": "", "12:30:00": "", "1 2 2024": "", "2024-01-05 25:00": "", "5 Junk 2024": "",
}

func TestParseNumber(t *testing.T) {
	for text, want := range numberCases {
		n, _ := parseNumber(text)
		got := []string{"-", "-"}
		for reading, valid := range n.valid {
			if valid {
				got[reading] = FormatNumber(n.values[reading])
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q is %v, want %s", text, got, want)
		}
	}
}

func TestParseDate(t *testing.T) {
	for text, want := range dateCases {
		if !strings.Contains(want, "|") {
			want += "|" + want
		}
		if d, _ := parseDate(text); strings.Join(d.values[:], "|") != want {
			t.Errorf("%q is %q, want %s", text, d.values, want)
		}
	}
}

var spanCases = map[string]string{
	"1:30:00": "1:30:00", "136:05": "136:05:00", "-0:15": "-0:15:00", "3:45.25": "0:03:45.25", "9:05 PM": "21:05:00", "12am": "0:00:00",
	"1h 30m": "1:30:00", "90 min": "1:30:00", "1.5 hours": "1:30:00", "PT2H5M": "2:05:00",
	"5m": "", "1:5": "", "1:75": "", "13 pm": "", "16:9": "", "PT": "", "1:00:00:00": "",
}

func TestParseSpan(t *testing.T) {
	for text, want := range spanCases {
		if s, ok := parseSpan(text); ok != (want != "") || ok && FormatSpan(s.seconds, false) != want {
			t.Errorf("%q is %v, %v; want %s", text, s, ok, want)
		}
	}
}

func FuzzSpan(f *testing.F) {
	for text := range spanCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if s, ok := parseSpan(text); ok && math.Abs(s.seconds) < 1e9 {
			if again, _ := parseSpan(clockText(s.seconds)); math.Abs(again.seconds-s.seconds) > 0.001 {
				t.Fatalf("%q is %v, and that is %v", text, s, again)
			}
		}
	})
}

func FuzzNumber(f *testing.F) {
	for text := range numberCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		n, _ := parseNumber(text)
		for reading, valid := range n.valid {
			if value := n.values[reading]; valid && (math.IsNaN(value) || math.IsInf(value, 0)) {
				t.Fatalf("%q is %v", text, value)
			}
		}
		if want, err := strconv.ParseFloat(text, 64); err == nil && n.valid[0] && n.values[0] != want {
			t.Fatalf("%q is %v, want %v", text, n.values[0], want)
		}
	})
}

func FuzzDate(f *testing.F) {
	for text := range dateCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, _ := parseDate(text)
		for _, iso := range d.values {
			if iso == "" {
				continue
			}
			if _, err := time.Parse(time.DateOnly, iso[:10]); err != nil {
				t.Fatalf("%q is %q: %v", text, iso, err)
			}
			if again, _ := parseDate(iso); again.values != [2]string{iso, iso} && len(iso) <= 64 {
				t.Fatalf("%q is %q, and that is %q", text, iso, again.values)
			}
		}
	})
}

func FuzzRead(f *testing.F) {
	f.Add("Title||k;n;d|a;1,5;1/2/24|Total;1,5||Note")
	f.Add(",n|a,1|b,2|,3")
	f.Fuzz(func(t *testing.T, text string) { spell(t, textSheet(text), Hints{}) })
}

func spellCents(cents int, mark, group, negative, currency string) string {
	digits := strconv.Itoa(max(cents, -cents) / 100)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + group + digits[at:]
	}
	text := fmt.Sprintf(currency, fmt.Sprintf("%s%s%02d", digits, mark, max(cents, -cents)%100))
	if cents < 0 {
		return fmt.Sprintf(negative, text)
	}
	return text
}

func TestMessySpellingsGiveTheCleanTable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		one := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "option") }
		mark, group, _ := strings.Cut(one(".|", ".|,", ".|'", ",|", ",|.", ",| ", ",|\u00a0"), "|")
		negative, currency := one("-%s", "−%s", "(%s)", "%s-"), one("%s", "$%s", "%s €", "CHF %s")
		layout := one(time.DateOnly, "02.01.2006", "2/1/2006", "01/02/06", "2-Jan-06", "January 2, 2006", time.RFC3339)
		margin, pad := one("", ";", ";;"), one("", " ", "\u00a0")
		line := func(fields ...string) string { return "|" + margin + pad + strings.Join(fields, pad+";"+pad) }
		header := line("who", "day", "amount")
		clean, messy, total := "who,day,amount", one("", "Report|", "Report||Made by:;Ann|", "|")+header, 0
		for i := range rapid.IntRange(1, 12).Draw(t, "rows") {
			who, cents := one("Ann", "Zoë", "NA", "van der Berg"), rapid.IntRange(-1e9, 1e9).Draw(t, "cents")
			day := time.Date(2024, 1, 13, 0, 0, 0, 0, time.UTC) // the first shows the order of day and month
			if i > 0 {
				day = day.AddDate(0, 0, rapid.IntRange(-9000, 2500).Draw(t, "days"))
				messy += one("", "", "|", header)
			}
			clean += "|" + who + "," + day.Format(time.DateOnly) + "," + spellCents(cents, ".", "", "-%s", "%s")
			messy += line(who, day.Format(layout), spellCents(cents, mark, group, negative, currency))
			total += cents
		}
		messy += one("", line("Total", "", spellCents(total, mark, group, negative, currency))) + one("", "||Thanks", "|Source: books")
		want, _ := spell(t, textSheet(clean), Hints{})
		if got, notes := spell(t, textSheet(messy), Hints{}); got != want {
			t.Fatalf("%s\ngot  %s\nwant %s\n%s", messy, got, want, notes)
		}
	})
}
