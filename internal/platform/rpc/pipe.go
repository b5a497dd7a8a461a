package rpc

import (
	"context"
	"io"
	"sync"
)

// Pipe carries one JSON message at a time. Receive returns io.EOF when the other side is done.
type Pipe interface {
	Receive(ctx context.Context) ([]byte, error)
	Send(message []byte) error
}

// Conn is a connection that either end can close.
type Conn interface {
	Pipe
	io.Closer
}

// NewPipe gives the two ends of a connection within one process.
func NewPipe() (Conn, Conn) {
	const buffered = 16
	there, back, closed := make(chan []byte, buffered), make(chan []byte, buffered), make(chan struct{})
	end := sync.OnceFunc(func() { close(closed) })
	return pipeEnd{there, back, closed, end}, pipeEnd{back, there, closed, end}
}

type pipeEnd struct {
	out, in chan []byte
	closed  chan struct{}
	end     func()
}

func (p pipeEnd) Receive(ctx context.Context) ([]byte, error) {
	select {
	case message := <-p.in:
		return message, nil
	case <-p.closed:
		return nil, io.EOF
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (p pipeEnd) Send(message []byte) error {
	select {
	case p.out <- message:
		return nil
	case <-p.closed:
		return io.ErrClosedPipe
	}
}

func (p pipeEnd) Close() error {
	p.end()
	return nil
}
