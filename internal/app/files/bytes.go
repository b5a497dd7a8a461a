package files

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
)

// Blobs carries bytes beside the pipe, under numbers that the JSON mentions.
type Blobs interface {
	// Size and Read reach the bytes of a request until it is answered.
	Size(id int) (size int64, held bool)
	Read(ctx context.Context, id int) ([]byte, error)
	// Send passes bytes to the interface, ahead of the result that mentions them.
	Send(data []byte) (id int)
}

// Bytes stands for bytes in a request or a result.
type Bytes struct {
	Base64 *string `json:"base64,omitempty"`
	Blob   int     `json:"$blob,omitempty"`
}

var errNoBytes = errors.New(`its data must be a Blob, or {"base64": "..."}`)

// SendBytes is the last step of a method, since nothing frees bytes that no result mentions.
func (s *Service) SendBytes(data []byte) Bytes {
	if s.Blobs != nil {
		return Bytes{Blob: s.Blobs.Send(data)}
	}
	encoded := base64.StdEncoding.EncodeToString(data)
	return Bytes{Base64: &encoded}
}

// ReceiveBytes refuses more than limit bytes without reading them.
func (s *Service) ReceiveBytes(ctx context.Context, from Bytes, limit int64) ([]byte, error) {
	size, held := s.sizeOf(from)
	switch {
	case !held:
		return nil, errNoBytes
	case size > limit:
		return nil, fmt.Errorf("it is larger than the limit of %d MB", limit>>20)
	case from.Base64 == nil:
		return s.Blobs.Read(ctx, from.Blob)
	}
	data, err := base64.StdEncoding.DecodeString(*from.Base64)
	if err != nil {
		return nil, errNoBytes
	}
	return data, nil
}

func (s *Service) sizeOf(bytes Bytes) (size int64, held bool) {
	switch {
	case bytes.Base64 != nil:
		return int64(base64.RawStdEncoding.DecodedLen(len(strings.TrimRight(*bytes.Base64, "=")))), true
	case s.Blobs != nil:
		return s.Blobs.Size(bytes.Blob)
	}
	return 0, false
}
