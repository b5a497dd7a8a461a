package webpage

import (
	"bytes"
	"context"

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

// meaningful are the attributes that are read.
var meaningful = setOf("alt checked class colspan face hidden href id media open reversed rowspan selected start style type value")

// nextTag is Token without the other attributes, which can be most of a page.
func nextTag(tokens *html.Tokenizer, kind html.TokenType) html.Token {
	name, more := tokens.TagName()
	tag := html.Token{Type: kind, Data: string(name)}
	for more {
		var key, value []byte
		if key, value, more = tokens.TagAttr(); meaningful[string(key)] && len(tag.Attr) < len(meaningful) {
			tag.Attr = append(tag.Attr, html.Attribute{Key: string(key), Val: string(value)})
		}
	}
	return tag
}

func simplify(ctx context.Context, source []byte) (page simplified, err error) {
	var pacer pace.Pacer
	page.markup = []byte("<!doctype html>")
	tokens := html.NewTokenizer(bytes.NewReader(source))
	within := "" // the element whose raw text comes next
	for starts, ends := 0, 0; ; {
		kind := tokens.Next()
		if kind == html.ErrorToken {
			return page, nil
		}
		if err := pacer.Step(ctx); err != nil {
			return page, err
		}
		switch {
		case kind == html.CommentToken, kind == html.DoctypeToken:
		case kind == html.TextToken && within == "style":
			page.styles = append(append(page.styles, tokens.Raw()...), '\n')
		case kind == html.TextToken && within == "title" && page.title == "":
			page.title = string(tokens.Text())
		case kind == html.TextToken && within != "":
		case kind == html.TextToken:
			// A bare < must not meet the text after a tag that is dropped.
			page.markup = append(page.markup, bytes.ReplaceAll(tokens.Raw(), []byte("<"), []byte("&lt;"))...)
		default:
			if kind == html.EndTagToken {
				ends++
			} else {
				starts++
			}
			if max(starts, ends) > maxElements {
				return page, errTooLarge
			}
			within = page.addTag(tokens, nextTag(tokens, kind))
		}
	}
}

// addTag gives the name of an element that it drops, if that element's text comes next.
func (page *simplified) addTag(tokens *html.Tokenizer, tag html.Token) (within string) {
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
	}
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
