// The development server: go run . [-addr HOST:PORT] [-no-cache] serves static/ from a checkout.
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
	noCache := flag.Bool("no-cache", false, "keep nothing for offline use, so that a reload shows each edit")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	files := site.Offline("static")
	if *noCache {
		files = site.Handler("static")
	}
	fmt.Fprintln(os.Stderr, serve(*addr, files))
	os.Exit(1)
}

func serve(addr string, files http.Handler) error {
	if _, err := os.Stat("static/core.wasm.gz"); err != nil {
		return errors.New("the page is not built here; use `make run` at the top of the checkout")
	}
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return fmt.Errorf("%w; choose another address with -addr, or with `make run ADDR=127.0.0.1:8322`", err)
	}
	fmt.Printf("Alcove is at http://%s/\n", listener.Addr())
	server := http.Server{Handler: site.Isolate(files), ReadHeaderTimeout: 10 * time.Second}
	return server.Serve(listener)
}
