package module

import (
	"context"
	"fmt"
	"sync"
)

// Local is the Host that runs modules in this process. Its maps are by the module's name.
type Local struct {
	// Shared modules are made on first use.
	Shared map[string]func() Server
	// Private modules are made by each Start.
	Private map[string]func(life context.Context, folders Folders) Server

	mu      sync.Mutex
	running map[string]Server
}

// Call implements Caller.
func (l *Local) Call(ctx context.Context, module, function string, request Message) (Message, error) {
	if l.Shared[module] == nil {
		return nil, fmt.Errorf("this program was built without the %s module", module)
	}
	return l.server(module).Answer(ctx, function, request), nil
}

func (l *Local) server(module string) Server {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.running == nil {
		l.running = map[string]Server{}
	}
	if l.running[module] == nil {
		l.running[module] = l.Shared[module]()
	}
	return l.running[module]
}

// Start implements Host. A module that is not listed refuses every call.
func (l *Local) Start(life context.Context, module string, folders Folders) Instance {
	if start := l.Private[module]; start != nil {
		return start(life, folders)
	}
	return Server{}
}
