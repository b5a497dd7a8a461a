package webpage

import (
	"bytes"
	"context"
	"slices"

	"golang.org/x/net/html"

	"alcove/internal/platform/pace"
)

// simplified is a page without what is never shown, and fit to be parsed in bounded memory.
type simplified struct {
	markup, styles []byte
	title          string
}

// A parser opens formatting elements that were left open again in every later paragraph, so a small file can make an
// enormous tree. Those that change no meaning get this added to their name, which makes ordinary elements of them.
const ordinary = "-"

// maxLinkAttributes bounds what is copied when a link is opened again.
const maxLinkAttributes = 5

func simplify(ctx context.Context, source []byte) (page simplified, err error) {
	var pacer pace.Pacer
	tokens := html.NewTokenizer(bytes.NewReader(source))
	within := "" // the element whose raw text comes next
	for tags := 0; ; {
		kind := tokens.Next()
		if kind == html.ErrorToken {
			return page, nil
		}
		if err := pacer.Step(ctx); err != nil {
			return page, err
		}
		switch {
		case kind == html.CommentToken:
		case kind == html.TextToken && within == "style":
			page.styles = append(append(page.styles, tokens.Raw()...), '\n')
		case kind == html.TextToken && within == "title" && page.title == "":
			page.title = string(tokens.Text())
		case kind == html.TextToken && within != "":
		case kind == html.TextToken:
			// A bare < must not meet the text after a tag that is dropped.
			page.markup = append(page.markup, bytes.ReplaceAll(tokens.Raw(), []byte("<"), []byte("&lt;"))...)
		default:
			if tags++; tags > maxTags {
				return page, errTooLarge
			}
			within = page.addTag(tokens)
		}
	}
}

// addTag gives the name of an element that it drops, if that element's text comes next.
func (page *simplified) addTag(tokens *html.Tokenizer) (within string) {
	tag := tokens.Token()
	switch tag.Data {
	case "script", "style", "title", "iframe", "noembed", "noframes":
		switch {
		case tag.Type != html.StartTagToken:
			tokens.NextIsNotRawText() // XHTML may close these in the start tag.
			return ""
		case tag.Data == "style" && !isForScreen(valueOf(tag.Attr, "media")):
			return "script"
		}
		return tag.Data
	case "noscript":
		tokens.NextIsNotRawText()
		return ""
	case "xmp", "plaintext":
		tag.Data = "pre"
	case "b", "big", "code", "em", "font", "i", "nobr", "small", "strong", "tt", "u":
		tag.Data += ordinary
	case "s", "strike":
		tag.Data, tag.Attr = "s", nil
	case "a":
		tag.Attr = slices.DeleteFunc(tag.Attr, func(one html.Attribute) bool {
			return !slices.Contains([]string{"href", "class", "id", "style", "hidden"}, one.Key)
		})
		tag.Attr = tag.Attr[:min(len(tag.Attr), maxLinkAttributes)]
	}
	tag.Attr = slices.DeleteFunc(tag.Attr, func(one html.Attribute) bool { return one.Key == "src" || one.Key == "srcset" })
	page.markup = append(page.markup, tag.String()...)
	return ""
}

func valueOf(attributes []html.Attribute, key string) string {
	value, _ := lookup(attributes, key)
	return value
}

func has(n *html.Node, key string) bool {
	_, present := lookup(n.Attr, key)
	return present
}

func lookup(attributes []html.Attribute, key string) (value string, present bool) {
	for _, one := range attributes {
		if one.Key == key {
			return one.Val, true
		}
	}
	return "", false
}
