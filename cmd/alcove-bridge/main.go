// Command alcove-bridge runs commands for an Alcove page on this computer, and serves the page's tools over MCP.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"

	"alcove/internal/bridge"
	"alcove/internal/bridge/bridgeapi"
	"alcove/internal/bridge/server"
)

const banner = `Alcove bridge, in %s
%s
Pages allowed: %s

To pair, paste this line into Alcove under Settings > Commands. Whoever has it can run commands as you.

ws://%[4]s/#%[5]s

For an MCP client, use http://%[4]s/mcp with the header "Authorization: Bearer %[5]s".
Ctrl+C stops the bridge and all that it has started.
`

// version is set by the build.
var version = "development"

func main() { os.Exit(execute(os.Args[1:])) }

func execute(args []string) int {
	if len(args) == 1 && args[0] == "--version" {
		fmt.Println("alcove-bridge", version)
		return 0
	}
	chosen, err := parse(args)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Print(usage)
		return 0
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "alcove-bridge: %v\nSee alcove-bridge --help.\n", err)
		return 2
	}
	// Hearing SIGPIPE keeps a closed output from ending the bridge before it has cleaned up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends it at once
	if err := serve(ctx, chosen); err != nil {
		fmt.Fprintln(os.Stderr, "alcove-bridge:", err)
		return 1
	}
	return 0
}

func serve(ctx context.Context, chosen settings) error {
	listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(chosen.address))
	if err != nil {
		return fmt.Errorf("%w; if another bridge has that port, stop it or pass --addr 127.0.0.1:0 for a free one", err)
	}
	logger := log.New(os.Stderr, "", log.Ltime)
	options := bridge.Options{Dir: chosen.dir, NoSandbox: chosen.noSandbox, Log: func(line string) { logger.Print(line) }}
	handler := server.New(options, chosen.origins)
	fmt.Printf(banner, strconv.QuoteToGraphic(chosen.dir), describe(options.Sandbox()), strings.Join(chosen.origins, ", "), listener.Addr(), handler.Token())
	web := http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute, MaxHeaderBytes: 64 << 10}
	defer context.AfterFunc(ctx, func() { _ = web.Close() })()
	if err = web.Serve(listener); errors.Is(err, http.ErrServerClosed) {
		err = nil
	}
	return errors.Join(err, handler.Close())
}

func describe(sandbox bridgeapi.Sandbox) string {
	if sandbox.On {
		return "Sandbox: on (" + sandbox.Kind + ")"
	}
	return "Sandbox: OFF, so an approved command can do all that you can. Reason: " + sandbox.Why
}
