// Package mcpclient runs the servers of a project's .mcp.json, and offers their tools in the flat form that
// small models can call. Whether the file is trusted and a call allowed is decided before it is asked.
package mcpclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"sync"
	"time"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/bridge/sandbox"
	"alcove/internal/extension/mcptool"
)

const maxTools = 64

var errClosed = errors.New("the project's MCP servers have been stopped")

// Options says where servers run.
type Options struct {
	Dir string
	// Box is nil where there is no sandbox.
	Box *sandbox.Box
	// StartLimit and CallLimit are one and two minutes unless given.
	StartLimit, CallLimit time.Duration
}

// Pool is the servers of one project. Its methods may be called at the same time.
type Pool struct {
	options Options
	life    context.Context
	end     context.CancelFunc

	// starting guards servers, and is held for long. Calls need only mu.
	starting sync.Mutex
	servers  []*server

	mu     sync.Mutex
	routes map[string]route
}

type route struct {
	server *server
	tool   mcptool.Flat
}

// New starts nothing.
func New(options Options) *Pool {
	options.StartLimit, options.CallLimit = cmp.Or(options.StartLimit, time.Minute), cmp.Or(options.CallLimit, 2*time.Minute)
	life, end := context.WithCancel(context.Background())
	return &Pool{options: options, life: life, end: end}
}

// Start makes the running servers those of the configuration, keeping the ones that are unchanged and alive.
// They outlive ctx. Faults of the file or of a server are among the offer's problems, and no error.
func (p *Pool) Start(ctx context.Context, wanted bridgeapi.Servers) (bridgeapi.Offer, error) {
	env := environment{os.LookupEnv, p.options.Dir, p.options.Dir}
	if p.options.Box != nil {
		env.boxedDir = p.options.Box.Dir()
	}
	entries, problems := readConfig(wanted.Config, env)
	entries, refused := withEditors(entries, wanted.Editors)
	problems = append(problems, refused...)
	p.starting.Lock()
	defer p.starting.Unlock()
	if p.life.Err() != nil {
		return bridgeapi.Offer{}, errClosed
	}
	for i := range entries {
		entries[i].network = wanted.Network
	}
	p.servers = p.keepOnly(entries)
	var started sync.WaitGroup
	for i, kept := range p.servers {
		started.Go(func() {
			if kept == nil || !kept.stillServes(ctx) {
				p.servers[i] = startServer(ctx, p.life, entries[i], p.options)
			}
		})
	}
	started.Wait()
	if p.life.Err() != nil {
		return bridgeapi.Offer{}, errClosed
	}
	return p.offer(problems), ctx.Err()
}

// keepOnly gives each entry's server, or nil, and stops the others before any successor needs their ports.
func (p *Pool) keepOnly(entries []entry) []*server {
	kept := make([]*server, len(entries))
	var stopped sync.WaitGroup
	for _, running := range p.servers {
		if i := slices.IndexFunc(entries, func(e entry) bool { return reflect.DeepEqual(e, running.entry) }); i >= 0 {
			kept[i] = running
		} else {
			stopped.Go(running.stop)
		}
	}
	stopped.Wait()
	return kept
}

func (p *Pool) offer(problems []string) bridgeapi.Offer {
	offer, routes, taken := bridgeapi.Offer{Tools: []bridgeapi.Tool{}, Problems: problems}, map[string]route{}, mcptool.Names{}
	for _, one := range p.servers {
		if one.failure != "" {
			offer.Problems = append(offer.Problems, one.failure)
		}
		if p.options.Box != nil && one.child != nil && one.failure == "" && !one.network && !one.sandboxed() {
			offer.Problems = append(offer.Problems, about(one.name, `has "sandbox": false, so "This machine only" cannot keep it off the network`))
		}
		for _, tool := range one.tools {
			if len(routes) == maxTools {
				offer.Problems = append(offer.Problems, about(one.name, fmt.Sprintf(
					`has tools that are left out, from %.60q on: the limit is %d in all. Mark a server "disabled": true to make room`, tool.Name, maxTools)))
				break
			}
			flat, err := mcptool.Flatten(one.name, mcptool.Listed{Name: tool.Name, Title: tool.Title, Description: tool.Description, InputSchema: tool.InputSchema}, taken)
			if err != nil {
				offer.Problems = append(offer.Problems, about(one.name, "is offered in part: "+err.Error()))
				continue
			}
			flat.OnlyLooks = tool.Annotations != nil && tool.Annotations.ReadOnlyHint
			offer.Tools, routes[flat.Name] = append(offer.Tools, flat.Tool), route{one, flat}
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.routes = routes
	return offer
}

// Call uses a tool of the last offer. Only the end of ctx is an error; other failures are answers for the model.
func (p *Pool) Call(ctx context.Context, call bridgeapi.Call) (bridgeapi.Answer, error) {
	p.mu.Lock()
	to, known := p.routes[call.Name]
	p.mu.Unlock()
	if !known {
		return bridgeapi.Answer{Text: fmt.Sprintf("No running MCP server has the tool %.80q. Servers start with the user's next message.", call.Name)}, nil
	}
	args, err := to.tool.Restore(call.Args)
	if err != nil {
		return bridgeapi.Answer{Text: fmt.Sprintf("%s was not called: %v", call.Name, err)}, nil
	}
	return to.server.call(ctx, to.tool.Original, args, p.options.CallLimit)
}

// Close returns once no server's process is left. It ends any Start and Call, and may be repeated.
func (p *Pool) Close() {
	p.end()
	p.starting.Lock()
	defer p.starting.Unlock()
	p.servers = p.keepOnly(nil)
	p.offer(nil)
}
