// The development server: go run . [-addr HOST:PORT] serves static/ from a checkout.
package main

import (
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"alcove/tools/site"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:8321", "listen on `HOST:PORT`")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	fmt.Fprintln(os.Stderr, serve(*addr))
	os.Exit(1)
}

func serve(addr string) error {
	if _, err := os.Stat("static/core.wasm.gz"); err != nil {
		return errors.New("the page is not built here; use `make run` at the top of the checkout")
	}
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return fmt.Errorf("%w; choose another address with -addr, or with `make run ADDR=127.0.0.1:8322`", err)
	}
	fmt.Printf("Alcove is at http://%s/\n", listener.Addr())
	server := http.Server{Handler: site.Isolate(site.Handler("static")), ReadHeaderTimeout: 10 * time.Second}
	return server.Serve(listener)
}
