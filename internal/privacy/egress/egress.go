// Package egress is the core's one way out. Each request is judged, masked and recorded before it leaves.
package egress

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/netip"
	"strings"

	"alcove/internal/llm"
	"alcove/internal/privacy/mask"
	"alcove/internal/privacy/mask/jsonmask"
)

// InTab starts the address of the model in the tab, which is reached without a request.
const InTab = "tab:"

// Exit is what all requests of one core pass.
type Exit struct {
	Ledger    *Ledger
	Transport llm.Transport
	Masks     *mask.Set
	// LocalOnly and Project, the open one's name, are asked at each request.
	LocalOnly func() bool
	Project   func() string
	// Masking, if set, returns once Masks has all the values that it must hide. Every prompt waits for it.
	Masking func(context.Context) error
}

// Host is an address's host[:port].
func Host(address string) string {
	_, host, _ := strings.Cut(llm.Origin(address), "://")
	return host
}

// IsLoopback reports whether an address is plainly on this machine. Other spellings, such as 127.1, do not count.
func IsLoopback(address string) bool {
	host := Host(address)
	name, _, _ := strings.Cut(host, ":")
	if ip, _ := netip.ParseAddr(name); ip.IsLoopback() {
		return true
	}
	plain := strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_.") == ""
	return plain && strings.HasSuffix("."+name, ".localhost") || strings.HasPrefix(host+":", "[::1]:")
}

// Refusal is the error for an address that "this machine only" forbids, or nil.
func (e *Exit) Refusal(address string) error {
	if !e.LocalOnly() || IsLoopback(address) {
		return nil
	}
	return &llm.Error{Cause: llm.CauseLocalOnly, Message: "Nothing was sent to " + Host(address) +
		`, because "This machine only" is on. Choose a model in this tab or on this machine, or switch that off in Settings.`}
}

// Begin judges a request and records it. Unless it fails, the request may leave, and Ledger.End must follow.
func (e *Exit) Begin(ctx context.Context, address string, request Request) (id string, err error) {
	return e.begin(ctx, address, request, e.Refusal(address))
}

func (e *Exit) begin(ctx context.Context, address string, request Request, refusal error) (id string, err error) {
	request.Host, request.Project, request.Outcome = Host(address), e.Project(), Open
	if refusal != nil {
		request.Outcome, request.Sent, request.Files = Refused, 0, nil
	}
	id, err = e.Ledger.add(ctx, request)
	if refusal == nil && err != nil {
		refusal = &llm.Error{Cause: llm.CauseServer, Message: "Nothing was sent, because the ledger could not record it: " + err.Error()}
	}
	return id, refusal
}

// Finish is Ledger.End for a request that was made under ctx.
func (e *Exit) Finish(ctx context.Context, id string, received int, failed bool) {
	outcome := Done
	if ctx.Err() != nil {
		outcome = Stopped
	} else if failed {
		outcome = Failed
	}
	_ = e.Ledger.End(ctx, id, received, outcome) // the request is on record, and its reply must not be lost over this
}

type filesKey struct{}

// Carrying says that the prompts sent under the returned context hold content of these files.
func Carrying(ctx context.Context, files []string) context.Context {
	return context.WithValue(ctx, filesKey{}, files)
}

// To gives a transport that reaches only the origin of address. Veto may refuse any request.
func (e *Exit) To(address string, veto func() error) llm.Transport {
	return &route{e, llm.Origin(address), veto}
}

type route struct {
	exit   *Exit
	origin string
	veto   func() error
}

func (r *route) Do(ctx context.Context, request llm.HTTPRequest) (*llm.HTTPResponse, error) {
	inTab := r.origin == "" && strings.HasPrefix(request.URL, InTab)
	isPrompt := bytes.Contains(request.Body, []byte(`"messages":`)) || bytes.Contains(request.Body, []byte(`"input":`))
	if isPrompt && !inTab && r.exit.Masking != nil {
		if err := r.exit.Masking(ctx); err != nil {
			return nil, err
		}
	}
	request.Body = jsonmask.JSON(r.exit.Masks, request.Body, "image_url", "call_id")
	if inTab {
		return r.exit.Transport.Do(ctx, request)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	record := Request{Purpose: Setup, Sent: len(request.Body)}
	if isPrompt {
		record.Purpose = Prompt
		record.Files, _ = ctx.Value(filesKey{}).([]string)
	}
	id, err := r.exit.begin(ctx, request.URL, record, r.refusal(request.URL))
	if err != nil {
		return nil, err
	}
	response, err := r.exit.Transport.Do(ctx, request)
	end := func(received int, failed bool) { r.exit.Finish(ctx, id, received, failed) }
	if err != nil {
		end(0, true)
		return nil, err
	}
	response.Body = &countedBody{body: response.Body, failed: response.Status/100 != 2, end: end}
	return response, nil
}

func (r *route) refusal(address string) error {
	if r.origin == "" || llm.Origin(address) != r.origin {
		return &llm.Error{Cause: llm.CauseAddress, Message: "Nothing was sent to " + Host(address) + ", which is not the chosen server."}
	}
	if err := r.exit.Refusal(address); err != nil {
		return err
	}
	return r.veto()
}

// countedBody ends a request's record when it is closed.
type countedBody struct {
	body     io.ReadCloser
	received int
	failed   bool
	end      func(received int, failed bool)
}

func (c *countedBody) Read(into []byte) (int, error) {
	count, err := c.body.Read(into)
	c.received += count
	c.failed = c.failed || err != nil && !errors.Is(err, io.EOF)
	return count, err
}

func (c *countedBody) Close() error {
	defer c.end(c.received, c.failed)
	return c.body.Close()
}
