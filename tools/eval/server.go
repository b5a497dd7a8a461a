package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"
)

const loadLimit = 10 * time.Minute

// startLlama serves a GGUF file on a free loopback port, and returns once the model has loaded.
func startLlama(ctx context.Context, gguf string) (baseURL string, stop func(), err error) {
	if _, err := os.Stat(gguf); err != nil {
		return "", nil, fmt.Errorf("cannot open the model: %w", err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	address := listener.Addr().String()
	listener.Close()
	host, port, _ := strings.Cut(address, ":")
	server := exec.Command(cmp.Or(os.Getenv("LLAMA_SERVER"), "llama-server"),
		"-m", gguf, "--host", host, "--port", port, "--jinja", "-c", "8192", "-np", "1")
	var log tail
	server.Stdout, server.Stderr, server.WaitDelay = &log, &log, stopGrace
	if err := server.Start(); err != nil {
		return "", nil, fmt.Errorf("put llama.cpp's llama-server on PATH, set LLAMA_SERVER to it, or give BASE_URL: %w", err)
	}
	exited := make(chan struct{})
	go func() {
		_ = server.Wait() // its log says more than its status
		close(exited)
	}()
	stop = func() {
		_ = server.Process.Kill() // it may have gone already
		<-exited
	}
	ctx, cancel := context.WithTimeout(ctx, loadLimit)
	defer cancel()
	for getJSON(ctx, "http://"+address+"/health", new(any)) != nil {
		select {
		case <-exited:
			return "", nil, fmt.Errorf("llama-server stopped before it was ready:\n%s", log.text)
		case <-ctx.Done():
			stop()
			return "", nil, fmt.Errorf("llama-server did not get ready: %w", ctx.Err())
		case <-time.After(200 * time.Millisecond):
		}
	}
	return "http://" + address + "/v1", stop, nil
}

// onlyModel names the model of a server that has just one.
func onlyModel(ctx context.Context, baseURL string) (string, error) {
	var list struct{ Data []struct{ ID string } }
	if err := getJSON(ctx, strings.TrimRight(baseURL, "/")+"/models", &list); err != nil {
		return "", fmt.Errorf("cannot ask the server for its model; start it, or give MODEL=name: %w", err)
	}
	if len(list.Data) != 1 {
		return "", fmt.Errorf("the server lists %d models; choose one with MODEL=name", len(list.Data))
	}
	return list.Data[0].ID, nil
}

func getJSON(ctx context.Context, url string, value any) error {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s answered %s", url, response.Status)
	}
	return json.NewDecoder(response.Body).Decode(value)
}
