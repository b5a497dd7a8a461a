package bridge

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"time"

	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/bridge/mirror"
	"alcove/internal/bridge/process"
	"alcove/internal/bridge/sandbox"
	"alcove/internal/extension/mcpclient"
	"alcove/internal/platform/rpc"
)

// mirrorShownAs is the mirror's path inside the sandbox on Linux. macOS cannot move a directory.
const mirrorShownAs = "/workspace"

// A project is where commands run between an attach and the next.
type project struct {
	dir     string
	sandbox bridgeapi.Sandbox
	log     func(string)
	mirror  *mirror.Mirror // nil for a folder

	probe    *probe // nil once confirmed
	withdraw func()

	life context.Context
	end  context.CancelFunc
	work sync.WaitGroup

	equipping sync.Mutex
	box       *sandbox.Box
	servers   *mcpclient.Pool
}

// Sandbox says how commands would be confined under these options.
func (o Options) Sandbox() bridgeapi.Sandbox {
	if o.NoSandbox {
		return bridgeapi.Sandbox{Why: "the bridge was started with --no-sandbox"}
	}
	return sandbox.Detect()
}

func openProject(options Options, request bridgeapi.Attach) (_ *project, err error) {
	p := &project{dir: options.Dir, sandbox: options.Sandbox(), log: options.Log, withdraw: func() {}}
	switch {
	case request.Virtual:
		if p.mirror, err = options.Mirrors.Open(request.Project); err == nil {
			p.dir = p.mirror.Dir()
		}
	case !options.Proven && (options.ProvenFor == "" || options.ProvenFor != request.Project):
		p.probe, err = placeProbe(p.dir)
	}
	if err != nil {
		return nil, err
	}
	p.life, p.end = context.WithCancel(context.Background())
	return p, nil
}

func (p *project) describe() bridgeapi.Attached {
	attached := bridgeapi.Attached{Directory: p.dir, System: runtime.GOOS, Shell: process.Shell(), Sandbox: p.sandbox}
	if p.mirror != nil && p.sandbox.On && runtime.GOOS == "linux" {
		attached.Directory = mirrorShownAs
	}
	if p.probe != nil {
		attached.Probe = filepath.Base(p.probe.path)
	}
	return attached
}

// equip waits for the first command or server, since most projects never have one.
func (p *project) equip() (err error) {
	p.equipping.Lock()
	defer p.equipping.Unlock()
	if p.servers != nil {
		return nil
	}
	if p.sandbox.On {
		options := sandbox.Options{Dir: p.dir}
		if p.mirror != nil {
			options.ShownAs = mirrorShownAs
		}
		if p.box, err = sandbox.New(options); err != nil {
			return fmt.Errorf("nothing was run, since the sandbox could not be set up: %w", err)
		}
	}
	p.servers = mcpclient.New(mcpclient.Options{Dir: p.dir, Box: p.box})
	return nil
}

func (p *project) close() {
	p.withdraw()
	p.end()
	p.work.Wait()
	if p.probe != nil {
		p.probe.remove()
	}
	if p.servers != nil {
		p.servers.Close()
	}
	if p.box != nil {
		if err := p.box.Close(); err != nil {
			p.log("The sandbox left files behind: " + strconv.QuoteToGraphic(err.Error()))
		}
	}
}

func (*project) judge(_ context.Context, request bridgeapi.Run) (bridgeapi.Judgement, error) {
	return process.Judge(request.Command), nil
}

func (p *project) run(ctx context.Context, request bridgeapi.Run) (bridgeapi.Exit, error) {
	if request.Seconds < 0 {
		return bridgeapi.Exit{}, errors.New("a timeout is a positive number of seconds")
	}
	if err := p.equip(); err != nil {
		return bridgeapi.Exit{}, err
	}
	line := "Running " + strconv.QuoteToGraphic(request.Command)
	if request.Network {
		line += " with the network"
	}
	p.log(line)
	const longest = math.MaxInt32 // so that no timeout wraps round into one that is allowed
	timeout := time.Duration(min(request.Seconds, longest)) * time.Second
	spec := process.Spec{Line: request.Command, Dir: p.dir, Env: request.Env, Timeout: timeout, Network: request.Network, Box: p.box}
	return process.Run(ctx, spec, rpc.Output(ctx))
}

func (p *project) startServers(ctx context.Context, servers bridgeapi.Servers) (bridgeapi.Offer, error) {
	if err := p.equip(); err != nil {
		return bridgeapi.Offer{}, err
	}
	return p.servers.Start(ctx, servers)
}

func (p *project) callServer(ctx context.Context, call bridgeapi.Call) (bridgeapi.Answer, error) {
	if err := p.equip(); err != nil {
		return bridgeapi.Answer{}, err
	}
	p.log("Calling the MCP tool " + strconv.QuoteToGraphic(call.Name))
	return p.servers.Call(ctx, call)
}
