package detect

import "strings"

const (
	// keyLine is the shortest run of base64 that is taken for a full line of a key.
	keyLine = 24
	// keyGap is the most that lies between two lines of a key: quotes, indentation, a line's number or a file's name.
	keyGap = 200
)

func isBase64Byte(b byte) bool { return isAlphanumeric(b) || b == '+' || b == '/' || b == '=' }

func isBase64(text string) bool {
	for i := range len(text) {
		if !isBase64Byte(text[i]) {
			return false
		}
	}
	return true
}

// privateKeys finds the lines after a key's heading and, where the text starts within a key, those before its end.
func (s *scanner) privateKeys() {
	done := 0
	for at := range places(s.text, "PRIVATE KEY") {
		lead := s.text[max(at-30, 0):at]
		switch begin, end := strings.LastIndex(lead, "BEGIN "), strings.LastIndex(lead, "END "); {
		case at < done:
		case begin > end:
			done = s.keyBody(at + len("PRIVATE KEY"))
		case end >= 0:
			s.keyTail(done, at-len(lead)+end)
			done = at
		}
	}
	for at := range places(s.text, "Private-Lines: ") { // PuTTY's
		if at >= done {
			done = s.keyBody(at + until(s.ahead(at), "\n"))
		}
	}
}

// nextRun gives the next run of base64 before a limit, without the letter of an escape such as \n.
func (s *scanner) nextRun(at, limit int) Span {
	for ; at < limit && !isBase64Byte(s.text[at]); at++ {
		if s.text[at] == '\\' && at+1 < limit && s.text[at+1] != '/' && s.text[at+1] != '\\' {
			at++
		}
	}
	run := Span{at, at}
	for run.End < limit && isBase64Byte(s.text[run.End]) {
		run.End++
	}
	return run
}

func (s *scanner) isKeyLine(run Span) bool {
	line := s.text[run.Start:run.End]
	return len(line) >= keyLine && (isRandom(line) || strings.Contains(line, "AAAA") || len(line) >= 60) || len(line) >= 8 && isMixed(line) && s.endsLine(run)
}

func (s *scanner) endsLine(run Span) bool {
	return (run.Start == 0 || s.text[run.Start-1] == '\n') && (run.End == len(s.text) || s.text[run.End] == '\n' || s.text[run.End] == '\r')
}

// keyBody notes the lines of a key, and gives the place where they end.
func (s *scanner) keyBody(at int) int {
	var short []Span // the runs since the last full line
	for last, lines := at, 0; at-last < keyGap && at < len(s.text); {
		run := s.nextRun(at, len(s.text))
		switch word := s.text[run.Start:run.End]; {
		case word == "END" || word == "BEGIN" || word == "Private":
			for _, piece := range short {
				if text := s.text[piece.Start:piece.End]; lines > 0 && len(text) >= 4 && len(text)%4 == 0 && !strings.HasSuffix(s.text[:piece.Start], Marker+"#") {
					s.add(piece.Start, piece.End)
				}
			}
			return run.Start
		case s.isKeyLine(run):
			s.add(run.Start, run.End)
			last, lines, short = run.End, lines+1, nil
		default:
			short = append(short, run)
		}
		at = run.End
	}
	return at
}

// keyTail notes the lines that lead up to the end of a key.
func (s *scanner) keyTail(from, end int) {
	var lines []Span
	for at := max(from, end-4*reach); at < end; {
		run := s.nextRun(at, end)
		last := len(lines) - 1
		if last >= 0 && run.Start-lines[last].End > keyGap/4 {
			lines = nil
		}
		if s.isKeyLine(run) || len(lines) > 0 && run.End-run.Start >= 4 && s.endsLine(run) {
			lines = append(lines, run)
		}
		at = run.End
	}
	for _, line := range lines {
		s.add(line.Start, line.End)
	}
}
