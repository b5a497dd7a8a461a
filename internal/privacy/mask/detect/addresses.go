package detect

import (
	"iter"
	"strings"
)

// places yields where a text holds another.
func places(text, wanted string) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := 0; ; at += len(wanted) {
			next := strings.Index(text[at:], wanted)
			if at += next; next < 0 || !yield(at) {
				return
			}
		}
	}
}

// webhooks are addresses whose last part is all that it takes to post.
var webhooks = []string{"hooks.slack.com/", "discord.com/api/webhooks/", "discordapp.com/api/webhooks/"}

const addressEnds = " \t\r\n\"'`<>"

// addresses finds the password in scheme://user:password@host, and in the forms of Go's MySQL driver and of Oracle's.
func (s *scanner) addresses() {
	for at := range places(s.text, "://") {
		start := at + len("://")
		address := s.text[start:min(start+400, len(s.text))]
		address = address[:until(address, addressEnds)]
		address, _, _ = strings.Cut(address, "://")
		if hasAnyPrefix(address, webhooks...) {
			last := strings.LastIndexByte(address, '/') + 1
			s.judge(start+last, s.run(start+last, ""), token, assigned)
		}
		sign := strings.IndexByte(address, '@')
		if sign < 0 {
			continue
		}
		if last := strings.LastIndexByte(address, '@'); last > sign && address[last-1] != '/' && !strings.ContainsAny(address[sign:last], ".:") {
			sign = last // a password may hold the sign too
		}
		sign = strings.LastIndexByte(address[:sign+until(address[sign:], "/?,")], '@')
		user, value, paired := strings.Cut(address[:sign], ":")
		port := value[:until(value, "/?#")]
		switch {
		case strings.ContainsAny(user, "/?#["), port != value && strings.Trim(port, "0123456789") == "":
		case paired && len(value) >= 3 && !isPlaceholder(value) && !isName(value):
			s.add(start+len(user)+1, start+sign)
		case len(user) >= 20 && isRandom(user):
			s.add(start, start+len(user))
		}
	}
	for at := range places(s.text, "@tcp(") {
		lead := s.before(at)
		if _, value, paired := strings.Cut(lead[strings.LastIndexAny(lead, addressEnds)+1:], ":"); paired {
			s.judge(at-len(value), at, password, literal)
		}
	}
	for at := range places(s.text, "jdbc:oracle:") {
		address := s.ahead(at)
		address = address[:until(address, addressEnds)]
		if slash, sign := until(address, "/"), strings.LastIndexByte(address, '@'); slash < sign {
			s.judge(at+slash+1, at+sign, password, literal)
		}
	}
}
