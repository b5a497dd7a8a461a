package documentapi

// PageCount is the number of pages or slides, which is 0 in a document that has none.
func (t Text) PageCount() (count int) {
	for _, place := range t.Places {
		count = max(count, place.Page)
	}
	return count
}

// PageLines gives the first and the last line of a page or slide, or zeros if there is no such page.
func (t Text) PageLines(page int) (first, last int) {
	for _, place := range t.Places {
		switch {
		case first == 0 && place.Page == page:
			first = place.Line
		case first > 0 && place.Page != page:
			return first, place.Line - 1
		}
	}
	if first == 0 {
		return 0, 0
	}
	return first, t.LineCount()
}
