package llm

import (
	"context"
	"fmt"
	"io"
	"time"
)

// How long a server may send nothing.
const (
	factsPatience  = 20 * time.Second // for a list of models and the like
	hostedPatience = 5 * time.Minute  // a provider may not show its model's thinking
	localPatience  = 2 * time.Minute  // a local server may first have to load the model
	loadPatience   = 5 * time.Minute
	// readingPerByte is ten tokens a second, the pace of a small model on a slow processor.
	readingPerByte = 25 * time.Millisecond
	longestReading = 30 * time.Minute
	// heldCallPatience is for Ollama, which sends nothing of a call until all of it is written.
	heldCallPatience = 5 * time.Minute

	silenceReportedEvery = 15 * time.Second
	maxDoublings         = 3
)

// Silence says that the server has sent nothing For some time, and after how long the request will fail.
// For is zero when the server is heard again.
type Silence struct{ For, Limit time.Duration }

// patience says how long the next silence may last, and who hears of it meanwhile.
type patience struct {
	limit  func() time.Duration
	report func(Delta)
}

func upTo(limit time.Duration) patience {
	return patience{limit: func() time.Duration { return limit }, report: func(Delta) {}}
}

// patienceFor allows for the time that a local model takes to read a prompt of that size.
func (e Endpoint) patienceFor(promptBytes int, reply *replyBuilder) patience {
	writing, reading := hostedPatience, time.Duration(0)
	if !e.isAt(hostedAPIs...) {
		writing, reading = localPatience, min(time.Duration(promptBytes)*readingPerByte, longestReading)
	}
	if request := reply.request; e.Provider == providerOllama && len(request.Tools) > 0 && !request.ToolsAsText {
		writing += heldCallPatience
	}
	return patience{report: reply.emit, limit: func() time.Duration {
		if reply.begun {
			return writing
		}
		return writing + reading
	}}
}

// watchdog ends a request whose server has fallen silent.
type watchdog struct {
	patience
	endpoint Endpoint
	hangUp   context.CancelFunc
	failure  *Error
}

// await runs a step that blocks on the server. Reports are made on the caller's goroutine, like all other deltas.
func (w *watchdog) await(step func()) {
	if w.endpoint.Provider == providerTab { // the page knows whether its own model is alive
		step()
		return
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		step()
	}()
	// A server that is only slower than was allowed for gets longer when the user tries again.
	limit := w.limit() << min(w.endpoint.silences.Load(), maxDoublings)
	for silent := time.Duration(0); silent < limit; {
		if silent > 0 {
			w.report(Delta{Silence: &Silence{For: silent, Limit: limit}})
		}
		wait := min(silenceReportedEvery, limit-silent)
		select {
		case <-done:
			if silent > 0 {
				w.report(Delta{Silence: &Silence{}})
			}
			return
		case <-time.After(wait):
			silent += wait
		}
	}
	w.endpoint.silences.Add(1)
	w.failure = &Error{Cause: CauseSilent, Message: fmt.Sprintf(
		"The server at %s sent nothing for %s, so Alcove stopped waiting. Check that it is still working, and try again.", w.endpoint.BaseURL, InWords(limit))}
	w.hangUp()
	<-done
}

// watchedBody is a response's body under a watchdog.
type watchedBody struct {
	*watchdog
	body io.ReadCloser
}

func (b watchedBody) Read(into []byte) (count int, err error) {
	b.await(func() { count, err = b.body.Read(into) })
	return count, err
}

func (b watchedBody) Close() error {
	defer b.hangUp()
	return b.body.Close()
}

// explain names the silence, if that is what made a read fail.
func (w *watchdog) explain(err error) error {
	if err != nil && w.failure != nil {
		return w.failure
	}
	return err
}

// InWords writes a wait in the largest unit that suits it.
func InWords(wait time.Duration) string {
	unit, name := time.Second, "second"
	switch {
	case wait >= 2*time.Hour || wait.Round(time.Minute) == time.Hour:
		unit, name = time.Hour, "hour"
	case wait >= 2*time.Minute:
		unit, name = time.Minute, "minute"
	}
	if count := wait.Round(unit) / unit; count > 1 {
		return fmt.Sprintf("%d %ss", count, name)
	}
	return "1 " + name
}
