package detect

import (
	"encoding/base64"
	"strings"
)

// shortestKey is the least length of a key that is one word.
const shortestKey = 16

// shapes are how providers' keys start, and the least that follows.
var shapes = func() (byFirstByte [128][]shape) {
	for least, prefixes := range map[int]string{
		16: "AKIA ASIA ABIA LTAI sk_live_ sk_test_ rk_live_ rk_test_ whsec_ xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xapp- glpat- gldt- glrt- glptt- " +
			"GOCSPX- sq0atp- sq0csp- sbp_ sb_secret_ tskey- NRAK- hvs. hvb. ya29. dp.pt. dp.st.",
		20: "sk- sk_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ shpat_ shpss_ shpca_ shppa_ dop_v1_ doo_v1_ dor_v1_ pypi- rubygems_ gsk_ xai- pplx- " +
			"nvapi- lin_api_ figd_ PMAK- glsa_ glc_ sntrys_ sntryu_ dckr_pat_ pscale_tkn_ pscale_pw_ xkeysib- AGE-SECRET-KEY- ATATT pcsk_ tvly- " +
			"lsv2_ nfp_ fo1_ ops_ey glcbt- glft- glimt- glagent- gloas- glsoat- glffct- HRKU- CLOJARS_ shippo_live_ duffel_live_ FLWSECK " +
			"pscale_oauth_ api_org_ dt0c01. ABSK rdme_ pnu_ s-s4t2ud- p8e- NRII- EZAK",
		30: "AIza npm_ hf_ r8_ re_ ntn_ secret_ dapi key- pul- SG. sl. sk.ey",
		32: "SK",
		80: "EAA",
	} {
		for prefix := range strings.FieldsSeq(prefixes) {
			byFirstByte[prefix[0]] = append(byFirstByte[prefix[0]], shape{prefix, least})
		}
	}
	return byFirstByte
}()

type shape struct {
	prefix string
	least  int
}

// run gives the end of the word bytes and of some others from a place on, without a closing full stop.
func (s *scanner) run(at int, others string) int {
	for at < len(s.text) && (wordBytes[s.text[at]] || strings.IndexByte(others, s.text[at]) >= 0) {
		at++
	}
	for s.text[at-1] == '.' {
		at--
	}
	return at
}

// providerKey notes a key that starts with a word, and gives the place to go on from, or 0.
func (s *scanner) providerKey(start, end int) int {
	if start > 0 && s.text[start-1] == '\\' {
		start++ // the letter of an escape
	} else if s.text[start] == '-' && end-start > 2 {
		start++ // a removed line of a diff
	}
	word := s.text[start:end]
	// Any prefix turns up by chance in the middle of encoded data.
	if start > 8 && (s.text[start-1] == '+' || s.text[start-1] == '/') && isBase64(s.text[start-8:start]) && !strings.ContainsAny(word, "_-") {
		return 0
	}
	for _, shape := range shapes[word[0]] {
		if strings.HasPrefix(s.text[start:], shape.prefix) {
			stop := end
			if strings.Contains(shape.prefix, ".") {
				stop = s.run(start+len(shape.prefix), ".")
			}
			if shape.fits(s.text[start+len(shape.prefix) : max(stop, start+len(shape.prefix))]) {
				s.add(start, stop)
				return stop
			} else if stop-end > reach {
				return stop
			}
		}
	}
	switch {
	case strings.HasPrefix(word, "eyJ") && strings.HasPrefix(s.ahead(end), ".ey"): // a JSON web token
		stop := s.run(end, ".")
		if strings.Count(s.text[start:stop], ".") >= 2 {
			s.add(start, stop)
		}
		return stop
	case strings.HasPrefix(word, "LS0tLS1CRUdJTi"): // -----BEGIN in base64
		stop := s.run(end, "+/=")
		if head, _ := base64.StdEncoding.DecodeString(s.text[start:min(stop, start+56)]); strings.Contains(string(head), "PRIVATE") {
			s.add(start, stop)
		}
		return stop
	case len(word) >= 8 && isDigit(word[len(word)-1]) && strings.HasPrefix(s.ahead(end), ":AA"): // a Telegram bot's
		if stop := s.run(end+1, ""); stop-end > 33 && strings.Trim(strings.TrimPrefix(word, "bot"), "0123456789") == "" {
			s.add(end+1, stop)
			return stop
		}
	case len(word) >= 36 && len(word) <= 37 && word[32:35] == "-us" && isRandom(word): // Mailchimp's
		s.add(start, end)
		return end
	}
	return 0
}

func (shape shape) fits(body string) bool {
	if len(body) < shape.least || isPlaceholder(body) {
		return false
	}
	m := makeupOf(body)
	switch shape.prefix {
	case "AKIA", "ASIA", "ABIA":
		return len(body) == shape.least && m.lower+m.joiners == 0 && (m.digits > 0 || shape.prefix == "AKIA")
	case "SK", "key-", "dapi":
		return len(body) <= 34 && strings.Trim(body, "0123456789abcdef-") == "" && (shape.prefix != "key-" || len(body) == 32)
	case "EAA":
		return isRandom(body) && len(body) < 400 && !strings.Contains(body, "AAAA")
	}
	unmistakable := len(shape.prefix) > 4 && shape.prefix != "secret_" || strings.HasPrefix(shape.prefix, "gh") || shape.prefix == "AIza"
	return isRandom(body) || m.digits > 1 && m.joiners*8 < len(body) || unmistakable && m.digits+m.upper > 0 && !isName(body)
}

var schemes = setOf("Bearer bearer Basic basic Token token Bot ApiKey SSWS")

// passwordFlags are the short flags by which programs take a password.
var passwordFlags = map[string]string{"sshpass": "-p", "login": "-p", "mongo": "-p", "ldap": "-w", "redis-cli": "-a", "sqlcmd": "-P"}

// credentialWord takes what follows a scheme of HTTP's authorization, SQL's IDENTIFIED BY, or a short flag for a password.
func (s *scanner) credentialWord(start, end int) {
	switch word := s.text[start:end]; {
	case schemes[word]:
		s.authorization(start, end)
	case word == "IDENTIFIED", word == "identified":
		line := s.ahead(end)
		line = line[:until(line, "'\"\r\n")]
		if strings.HasSuffix(line, " BY ") || line == " by " && strings.ContainsAny(s.before(start), "'@") {
			s.quotedValue(end+len(line), password, literal)
		}
	case strings.HasPrefix(word, "-pass"):
		if at := end + len(" pass:"); strings.HasPrefix(s.ahead(end), " pass:") {
			s.judge(at, at+until(s.ahead(at), " \t\r\n\"'`"), password, literal)
		}
	case word == "-u", word == "--user":
		if at := s.skip(end, " \"'"); at > end && strings.Contains(s.before(start), "curl ") {
			pair := s.ahead(at)
			pair = pair[:until(pair, " \t\r\n\"'")]
			s.judge(at+min(until(pair, ":")+1, len(pair)), at+len(pair), password, literal)
		}
	default:
		s.shortFlag(start, end)
	}
}

func (s *scanner) authorization(start, end int) {
	if !strings.HasPrefix(s.ahead(end), " ") {
		return
	}
	stop := s.run(end+1, ".+/=~|:!@#%^*")
	value := s.text[end+1 : max(stop, end+1)]
	inHeader := strings.Contains(strings.ToLower(s.before(start)), "authorization")
	decoded, err := base64.StdEncoding.DecodeString(value)
	pair := err == nil && strings.Contains(string(decoded), ":") && len(value) >= 8
	if !isPlaceholder(value) && (inHeader && (pair || len(value) >= 8 && isMixed(value)) || s.text[start] == 'B' && len(value) >= 16 && isRandom(value)) {
		s.add(end+1, stop)
	}
}

func (s *scanner) shortFlag(start, end int) {
	word := s.text[start:end]
	if !strings.HasPrefix(word, "-p") && word != "-w" && word != "-a" && word != "-P" || start == 0 || s.text[start-1] != ' ' {
		return
	}
	lead, at := s.before(start), start+len("-p")
	for program, flag := range passwordFlags {
		if word == flag && strings.Contains(lead, program) && (program != "sshpass" || strings.HasSuffix(lead, "sshpass ")) {
			at = s.skip(at, " ")
		}
	}
	if at == start+len("-p") && (word[1] != 'p' || !strings.Contains(lead, "mysql") && !strings.Contains(lead, "mariadb")) {
		return
	}
	if !s.quotedValue(at, password, literal) {
		s.judge(at, at+until(s.ahead(at), " \t\r\n\"'`"), password, literal)
	}
}
