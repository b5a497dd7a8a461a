package main

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestServeSaysWhatToDoAboutATakenAddress(t *testing.T) {
	taken := httptest.NewServer(http.NotFoundHandler())
	defer taken.Close()
	err := serve(t.Context(), taken.Listener.Addr().String(), http.NotFoundHandler())
	if err == nil || !strings.Contains(err.Error(), "--addr") {
		t.Errorf("got %v, want advice on --addr", err)
	}
}

func TestServeEndsWellWhenInterrupted(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	if err := serve(ctx, "127.0.0.1:0", http.NotFoundHandler()); err != nil {
		t.Error(err)
	}
}
