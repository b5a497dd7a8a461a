package rpc

import (
	"context"
	"errors"
	"io"
	"slices"
	"testing"
)

type script struct{ in, out []string }

func (s *script) Receive(context.Context) ([]byte, error) {
	if len(s.in) == 0 {
		return nil, io.EOF
	}
	next := s.in[0]
	s.in = s.in[1:]
	return []byte(next), nil
}

func (s *script) Send(message []byte) error {
	s.out = append(s.out, string(message))
	return nil
}

func TestServer(t *testing.T) {
	pipe := &script{in: []string{
		`{"id":"slow","method":"wait"}`, `{"id":1,"method":"double","params":2}`, `{"method":"double","params":3}`,
		`{"id":2,"method":"double","params":0}`, `{"id":3,"method":"triple"}`, `{"id":4`, `[]`,
	}}
	var server *Peer
	server = NewPeer(pipe, Methods{
		"double": InOrder(func(_ context.Context, n int) (int, error) {
			if n == 0 {
				return 0, errors.New("not zero")
			}
			return 2 * n, nil
		}),
		"wait": Concurrent(func(ctx context.Context, _ struct{}) (struct{}, error) {
			return <-server.Ended(), ctx.Err()
		}),
	})
	if err := server.Serve(t.Context()); !errors.Is(err, io.EOF) {
		t.Fatal(err)
	}
	want := []string{
		`{"id":1,"jsonrpc":"2.0","result":4}`,
		`{"error":{"code":-32000,"message":"not zero"},"id":2,"jsonrpc":"2.0"}`,
		`{"error":{"code":-32601,"message":"there is no method \"triple\""},"id":3,"jsonrpc":"2.0"}`,
		`{"error":{"code":-32700,"message":"the message is not JSON"},"id":null,"jsonrpc":"2.0"}`,
		`{"error":{"code":-32600,"message":"a request is an object with a method"},"id":null,"jsonrpc":"2.0"}`,
		`{"id":"slow","jsonrpc":"2.0","result":{}}`,
	}
	if !slices.Equal(pipe.out, want) {
		t.Errorf("got %q", pipe.out)
	}
}
