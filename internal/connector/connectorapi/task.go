// Package connectorapi declares the calls to the module that speaks to remote MCP servers and SearXNG.
//
// The module has no network and keeps nothing. It names the next request that a task needs, the core makes that request
// through egress, and the task starts over with all the responses so far until it needs no more.
package connectorapi

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"alcove/internal/llm"
	"alcove/internal/module"
)

// maxRequests bounds a task, whatever a server answers.
const maxRequests = 60

// Task is work that takes some requests.
type Task[Args, Reply any] module.Func[Step[Args], Progress[Reply]]

// Step is all that a task may depend on, so that each start takes the same course.
type Step[Args any] struct {
	Args Args
	// Seed is secret, and new for each task. Now is in seconds since 1970.
	Seed      string
	Now       int64
	Responses []Response
}

// Progress is the next request, or without one the reply.
type Progress[Reply any] struct {
	Next  *Request
	Reply Reply
}

// Send makes one request.
type Send func(context.Context, Request) (Response, error)

// Run sees a task through.
func (t Task[Args, Reply]) Run(ctx context.Context, modules module.Caller, send Send, args Args) (none Reply, _ error) {
	step := Step[Args]{Args: args, Seed: rand.Text(), Now: time.Now().Unix()}
	for range maxRequests {
		progress, err := module.Func[Step[Args], Progress[Reply]](t).Call(ctx, modules, step)
		if err != nil || progress.Next == nil {
			return progress.Reply, err
		}
		response, err := sendInTime(ctx, send, *progress.Next)
		if err != nil {
			return none, err
		}
		step.Responses = append(step.Responses, response)
	}
	return none, errors.New("the server had not finished after 60 requests")
}

// sendInTime leaves a refusal of CORS to the task, which may know a request that the server does take.
func sendInTime(ctx context.Context, send Send, request Request) (Response, error) {
	select {
	case <-time.After(request.Delay):
	case <-ctx.Done():
		return Response{}, ctx.Err()
	}
	response, err := send(ctx, request)
	if errors.Is(err, llm.ErrCORS) {
		return Response{RefusedPage: true}, nil
	}
	return response, err
}
