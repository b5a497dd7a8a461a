package table

import "slices"

// How far ahead of this year a two-digit year may lie.
const (
	yearsSoon = 5  // and always be the future
	yearsNear = 10 // and be the future, in a column that does not reach back to the last century
	yearsTerm = 30 // and be the future at all: the longest usual term of a loan or a lease
)

// lastYear gives the latest year that a column's two-digit years stand for, from the years that it holds.
// It reports false, with a year that shows it, if they may as well be births as due dates.
func lastYear(held *[100]bool, now int, hint string) (last, unclear int, ok bool) {
	var ahead []int // how far each year lies ahead if it is taken for the future; 100 is this year
	for distance := 1; distance <= 100; distance++ {
		if held[(now+distance)%100] {
			ahead = append(ahead, distance)
		}
	}
	open, _ := slices.BinarySearch(ahead, yearsTerm+1) // how many may be either
	switch {
	case hint == past:
		return now, 0, true
	case hint == future:
		return now + 50, 0, true
	case open == 0 || ahead[open-1] <= yearsSoon:
		return now + yearsSoon, 0, true
	case ahead[open-1] <= yearsNear && (open == len(ahead) || now+ahead[open] >= 2100):
		return now + yearsNear, 0, true
	case open < len(ahead) && ahead[0] > yearsSoon && ahead[open]-ahead[open-1] <= ahead[0]+100-ahead[len(ahead)-1]:
		return now, 0, true // they lie nearer to the column's oldest year than to its latest
	}
	return now + yearsNear, now + ahead[open-1], false
}
