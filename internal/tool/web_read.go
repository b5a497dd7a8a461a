package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"alcove/internal/connector/connectorapi"
	"alcove/internal/document/extract"
	"alcove/internal/llm"
	"alcove/internal/workspace/filetype"
	"alcove/internal/workspace/text"
)

const (
	maxAddress   = 2000
	maxRedirects = 5
)

var webReadTool = Tool{
	Name:        "web_read",
	Description: "Read a web page or an online document by its address (URL, link, https).",
	Brief:       "read a web page",
	Aliases:     []string{"webfetch", "fetchurl", "readurl"},
	Params: []Param{
		{Name: "url", Required: true, Aliases: []string{"address", "link", "uri"}},
		{Name: "page", Type: llm.Integer, Advised: true},
	},
	Example:  `{"url": "https://example.org/prices"}`,
	Effect:   AsPlanned,
	Lenient:  true,
	Requires: HasWebRead,
	Private:  true,
	Show:     showAs("Read the web page", "globe", "url"),
	Planner:  planWebRead,
}

// webPage is the one that was read last, so that its further pages need no request. Its words are masked.
type webPage struct {
	asked, found *url.URL
	pages        []string
}

func planWebRead(_ context.Context, env *Env, args Args) (Plan, error) {
	address, err := webAddress(env.Web.last.found, args.String("url"))
	if err != nil {
		return Plan{}, err
	}
	number := max(args.Int("page"), 1)
	if last := env.Web.last; last.asked != nil && last.asked.String() == address.String() {
		shown, err := last.show(number)
		return answer(shown), err
	}
	plan, err := env.planSending("a request for this address", address.String(), address.String())
	if env.holdsSecret(args.String("url")) { // in case respelling has hidden it
		err = errCarriesSecret
	}
	plan.Title, plan.Note = "Read a web page", "The site learns the whole address, and your IP address."
	if connectorapi.IsLocal(address.Hostname()) {
		plan.Note = "This address is on this machine or its network, and not on the public web."
	}
	plan.Apply = func(ctx context.Context) (Result, error) {
		page, err := env.fetchPage(ctx, address)
		if err != nil {
			return Result{}, err
		}
		env.Web.last = page
		shown, err := page.show(number)
		return Result{Text: shown}, err
	}
	return plan, err
}

// webAddress takes an address as people write it, or a link on the page at base.
func webAddress(base *url.URL, typed string) (*url.URL, error) {
	typed = strings.Trim(typed, " \t\r\n<>")
	isLink := base != nil && strings.IndexAny(typed, "/.?") == 0
	if !isLink && !strings.Contains(typed, "://") {
		typed = "https://" + typed
	}
	address, err := url.Parse(typed)
	if err == nil && isLink {
		address = base.ResolveReference(address)
	}
	switch {
	case err != nil || llm.Origin(address.String()) == "" || address.Scheme != "http" && address.Scheme != "https":
		return nil, errors.New("that is not a web address, such as https://example.org/page. For a file of the project use read")
	case address.User != nil:
		return nil, errors.New("a web address must not hold a name or a password before its host")
	case len(address.String()) > maxAddress:
		return nil, fmt.Errorf("a web address may have at most %d characters", maxAddress)
	}
	address.Host, address.Fragment = strings.ToLower(address.Host), ""
	address.RawQuery = strings.ReplaceAll(address.RawQuery, " ", "%20")
	return address, nil
}

// fetchPage follows redirects only within the site that the user has seen.
func (e *Env) fetchPage(ctx context.Context, asked *url.URL) (webPage, error) {
	address := asked
	for range maxRedirects + 1 {
		response, err := e.Web.Fetch(ctx, connectorapi.Request{Public: !connectorapi.IsLocal(asked.Hostname()), HTTPRequest: llm.HTTPRequest{
			Method: "GET", URL: address.String(), Header: map[string]string{"Accept": "text/html, text/*;q=0.9, */*;q=0.8"},
		}})
		if err != nil {
			return webPage{}, err
		}
		next, err := address.Parse(response.Header["location"])
		switch {
		case response.Status/100 == 2:
			words, err := e.webWords(ctx, address, response)
			return webPage{asked, address, paginate(words, max(e.Budget-frameRoom-2*len(asked.String()), e.Budget/4))}, err
		case response.Status/100 != 3 || err != nil || response.Header["location"] == "":
			return webPage{}, fmt.Errorf("%s answered with status %d, and no page", address.Host, response.Status)
		case !sameSite(address, next):
			return webPage{}, fmt.Errorf("the page has moved to another site, which was not contacted. To follow, call %s",
				suggest("web_read", "url", fmt.Sprintf("%.*s", maxAddress, next)))
		}
		address = next
	}
	return webPage{}, fmt.Errorf("%s redirected more than %d times", asked.Host, maxRedirects)
}

// sameSite lets a page gain TLS, and gain or lose "www.".
func sameSite(from, to *url.URL) bool {
	bare := func(address *url.URL) string { return strings.TrimPrefix(strings.ToLower(address.Host), "www.") }
	return bare(from) == bare(to) && to.User == nil && (to.Scheme == from.Scheme || to.Scheme == "https")
}

// webWords reads a response as the file that it would be saved as.
func (e *Env) webWords(ctx context.Context, address *url.URL, response connectorapi.Response) (string, error) {
	name, kind := address.Path, strings.ToLower(response.Header["content-type"])
	switch {
	case strings.HasPrefix(string(response.Body[:min(len(response.Body), 5)]), "%PDF-"):
		name = "page.pdf"
	case strings.Contains(kind, "html"):
		name = "page.html"
	case strings.HasPrefix(kind, "text/"):
		name = "page.txt"
	}
	if filetype.Readable(name, response.Body) == "" {
		decoded, err := text.Decode(response.Body)
		if err != nil {
			return "", fmt.Errorf("that address gives %.60q, which is neither text nor a document that Alcove reads", kind)
		}
		return e.Masks.Screen("", string(decoded.Bytes())), nil
	}
	extracted, err := extract.Text(ctx, e.Modules, name, response.Body)
	words := string(extracted.Masked(func(lines []byte) []byte { return []byte(e.Masks.Screen("", string(lines))) }))
	if len(extracted.Scans) > 0 {
		words = "[Not read: " + counted(len(extracted.Scans), "scanned page") + ". The user can save the file in the project]\n" + words
	}
	return words, err
}

// paginate cuts at the end of a line where one is near, and otherwise between characters.
func paginate(words string, size int) (pages []string) {
	for size = max(size, 100); len(words) > size; {
		end := strings.LastIndexByte(words[:size], '\n') + 1
		if end < size/2 {
			for end = size; end > size-3 && words[end]&0xC0 == 0x80; {
				end--
			}
		}
		pages, words = append(pages, words[:end]), words[end:]
	}
	return append(pages, words)
}

func (p webPage) show(number int) (string, error) {
	if number > len(p.pages) {
		return "", fmt.Errorf("that web page has only %s", counted(len(p.pages), "page"))
	}
	shown := FromOutside(fmt.Sprintf("Page %d of %d from %.200s", number, len(p.pages), p.found), cmp.Or(p.pages[number-1], "(no text)"))
	if number < len(p.pages) {
		shown += "\nFor more, call " + suggest("web_read", "url", p.asked.String(), "page", number+1)
	}
	return shown, nil
}
