package egress

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"alcove/internal/platform/store"
)

const (
	format store.Format = 1
	prefix              = "ledger/"

	maxRequests = 2000
	maxFiles    = 200
	pageSize    = 100
)

// The purposes of a request.
const (
	Prompt    = "prompt"
	Setup     = "setup"
	Download  = "download"
	Bridge    = "bridge"
	Connector = "connector"
	Web       = "web"
)

// The outcomes of a request.
const (
	Open    = "open"
	Done    = "done"
	Failed  = "failed"
	Stopped = "stopped"
	Refused = "refused"
)

// Request is a line of the ledger. It keeps no path, query, header or body.
type Request struct {
	ID        string   `json:"id"`
	Time      int64    `json:"time"`
	Host      string   `json:"host"`
	Purpose   string   `json:"purpose"`
	Sent      int      `json:"sent"`
	Received  int      `json:"received"`
	Outcome   string   `json:"outcome"`
	Project   string   `json:"project,omitempty"`
	Files     []string `json:"files,omitempty"`
	MoreFiles int      `json:"moreFiles,omitempty"`
}

// Ledger keeps the newest requests. Each has a key of its own, so tabs need no lock.
type Ledger struct {
	Store   store.Store
	Now     func() time.Time
	Changed func()

	adding sync.Mutex
}

// add numbers a request after the last one, since a clock can be set back. A random part keeps two tabs' ids apart.
func (l *Ledger) add(ctx context.Context, request Request) (id string, err error) {
	l.adding.Lock()
	defer l.adding.Unlock()
	ctx = context.WithoutCancel(ctx)
	keys, err := l.Store.Keys(ctx, prefix)
	if err != nil {
		return "", err
	}
	last := 0
	if len(keys) > 0 {
		number, _, _ := strings.Cut(keys[len(keys)-1][len(prefix):], "-")
		last, _ = strconv.Atoi(number)
	}
	for _, old := range keys[:max(len(keys)+1-maxRequests, 0)] {
		if err := l.Store.Delete(ctx, old); err != nil {
			return "", err
		}
	}
	request.ID, request.Time = fmt.Sprintf("%010d-%08x", last+1, rand.Uint32()), l.Now().UnixMilli()
	files := slices.Clone(request.Files)
	slices.Sort(files)
	files = slices.Compact(files)
	request.Files, request.MoreFiles = files[:min(len(files), maxFiles)], max(len(files)-maxFiles, 0)
	return request.ID, l.save(ctx, request)
}

func (l *Ledger) save(ctx context.Context, request Request) error {
	defer l.Changed()
	return format.Save(ctx, l.Store, prefix+request.ID, request)
}

// End records how an open request ended. One that has ended already, or been cleared, is left as it is.
func (l *Ledger) End(ctx context.Context, id string, received int, outcome string) error {
	if id == "" || strings.Trim(id, "0123456789abcdef-") != "" || received < 0 || outcome != Done && outcome != Failed && outcome != Stopped {
		return errors.New("give the id that ledger.begin returned, the bytes received, and the outcome done, failed or stopped")
	}
	ctx = context.WithoutCancel(ctx)
	var request Request
	if err := format.Load(ctx, l.Store, prefix+id, &request); err != nil || request.Outcome != Open {
		return err
	}
	request.Received, request.Outcome = received, outcome
	return l.save(ctx, request)
}

// List gives a page of requests, newest first: those before an id, or the latest if that is empty.
func (l *Ledger) List(ctx context.Context, before string) (requests []Request, more bool, err error) {
	keys, err := l.Store.Keys(ctx, prefix)
	requests = []Request{}
	for i := len(keys) - 1; i >= 0 && err == nil; i-- {
		if before != "" && keys[i] >= prefix+before {
			continue
		}
		if len(requests) == pageSize {
			return requests, true, nil
		}
		var request Request
		if err = format.Load(ctx, l.Store, keys[i], &request); request.ID != "" {
			requests = append(requests, request)
		}
	}
	return requests, false, err
}

// Clear forgets every request.
func (l *Ledger) Clear(ctx context.Context) error {
	defer l.Changed()
	return store.DeleteAll(ctx, l.Store, prefix)
}
