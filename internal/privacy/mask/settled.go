package mask

import "strings"

// Settled is the length of a start of text that can be masked by itself, whatever comes after text.
func (s *Set) Settled(text string) int {
	if s.Empty() {
		return len(text)
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	floor := 0
	if !s.named.Multiline {
		floor = strings.LastIndexByte(text, '\n') + 1
	}
	cut := max(len(text)-Shortest+1, floor)
	for at := cut - 1; at >= max(floor, cut-s.longest); at-- {
		for _, span := range s.named.Spans[s.named.bucket(text[at:])] {
			if at+span.Length > cut {
				cut = at
			}
		}
	}
	return cut
}
