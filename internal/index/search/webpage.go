package search

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// inlineTags can lie inside a word.
var inlineTags = []string{"a", "abbr", "b", "big", "cite", "code", "em", "font", "i", "ins", "mark", "q", "small", "span", "strong", "u", "wbr"}

func isWebPage(name string) bool {
	return slices.Contains([]string{".html", ".htm", ".xhtml"}, strings.ToLower(path.Ext(name)))
}

// untag gives the words of a web page on the lines that they have in its source, since that is what gets edited.
// mended has those of them that a tag or an entity spells differently there.
func untag(source []byte) (words, mended []byte) {
	tokens, hidden := html.NewTokenizer(bytes.NewReader(source)), false
	var seams []int
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		raw := tokens.Raw()
		if kind == html.TextToken && !hidden {
			for line := range bytes.Lines(raw) {
				if bytes.Contains(line, []byte("&")) {
					body := bytes.TrimSuffix(line, newline)
					plain := strings.ReplaceAll(html.UnescapeString(string(body)), "\n", " ")
					seams, mended = append(seams, len(words), len(words)+len(plain)), append(append(mended, plain...), '\n')
					words, line = append(words, plain...), line[len(body):]
				}
				words = append(words, line...)
			}
			continue
		}
		words = append(words, bytes.Repeat(newline, bytes.Count(raw, newline))...)
		name, _ := tokens.TagName()
		hidden = kind == html.StartTagToken && (string(name) == "script" || string(name) == "style")
		if slices.Contains(inlineTags, string(name)) {
			seams = append(seams, len(words))
		} else if len(words) > 0 && words[len(words)-1] > ' ' {
			words = append(words, ' ')
		}
	}
	done := 0
	for _, seam := range seams {
		start, end := seam, seam
		for start > done && words[start-1] > ' ' {
			start--
		}
		for start < seam && end < len(words) && words[end] > ' ' {
			end++
		}
		if start < seam && seam < end {
			mended = append(append(mended, words[start:end]...), '\n')
		}
		done = max(done, end)
	}
	return words, mended
}
