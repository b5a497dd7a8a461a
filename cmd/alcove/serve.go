package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"alcove/internal/site"
)

func serveCommand(ctx context.Context, args []string) error {
	flags := flag.NewFlagSet("alcove serve", flag.ContinueOnError)
	addr := flags.String("addr", "127.0.0.1:8321", "listen on `HOST:PORT`")
	if err := parseFlagsOnly(flags, args); err != nil {
		return err
	}
	if _, _, err := net.SplitHostPort(*addr); err != nil {
		return usageError{fmt.Errorf("--addr takes HOST:PORT, such as 127.0.0.1:8321, not %q", *addr)}
	}
	handler, err := site.Embedded()
	if err != nil {
		return err
	}
	return serve(ctx, *addr, handler)
}

func serve(ctx context.Context, addr string, handler http.Handler) error {
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return fmt.Errorf("%w; choose another address with --addr", err)
	}
	if listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		handler = site.LoopbackOnly(handler)
	} else {
		fmt.Fprintln(os.Stderr, "Browsers run Alcove only from localhost or over HTTPS, so other machines need a TLS proxy in front.")
	}
	fmt.Printf("Alcove is at http://%s/\n", listener.Addr())
	server := http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
