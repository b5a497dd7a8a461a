package script

import (
	"context"
	"crypto/md5"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"errors"
	"fmt"
	"hash"

	"alcove/internal/script/overlay"
	"alcove/internal/script/scriptapi"
	"alcove/internal/workspace"
)

const maxRandom = 1 << 20

var errInvalid = errors.New("invalid argument")

var errnos = []struct {
	cause error
	code  string
}{
	{workspace.ErrNotFound, "ENOENT"},
	{workspace.ErrExists, "EEXIST"},
	{workspace.ErrIsDir, "EISDIR"},
	{workspace.ErrNotDir, "ENOTDIR"},
	{workspace.ErrNotEmpty, "ENOTEMPTY"},
	{workspace.ErrNameRefused, "EINVAL"},
	{workspace.ErrRange, "EINVAL"},
	{overlay.ErrInsideItself, "EINVAL"},
	{errInvalid, "EINVAL"},
	{overlay.ErrHidden, "EACCES"},
	{overlay.ErrTooLarge, "EFBIG"},
	{overlay.ErrFull, "ENOSPC"},
}

func (s *session) answer(ctx context.Context, request scriptapi.Request) (reply scriptapi.Reply) {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := ctx.Err()
	if err == nil {
		err = s.serve(ctx, request, &reply)
	}
	if err == nil {
		return reply
	}
	for _, errno := range errnos {
		if errors.Is(err, errno.cause) {
			return scriptapi.Reply{Code: errno.code, Error: err.Error()}
		}
	}
	return scriptapi.Reply{Code: "EIO", Error: err.Error()}
}

func (s *session) serve(ctx context.Context, request scriptapi.Request, reply *scriptapi.Reply) (err error) {
	switch name := request.Path; request.Op {
	case scriptapi.Start:
		s.start()
	case scriptapi.Print:
		s.print(request.Data)
	case scriptapi.Stat:
		var info workspace.Info
		info, err = s.Files.Stat(ctx, name)
		reply.Dir, reply.Size, reply.Modified = info.Kind == workspace.Dir, info.Size, max(info.ModTime.UnixMilli(), 0)
	case scriptapi.List:
		reply.Names, err = s.names(ctx, name)
	case scriptapi.Read:
		reply.Data, reply.Size, err = s.Files.Read(ctx, name, request.Offset, request.Length)
	case scriptapi.Write:
		err = s.Files.Write(ctx, name, request.Data)
	case scriptapi.Append:
		err = s.Files.Append(ctx, name, request.Data)
	case scriptapi.Mkdir:
		err = s.Files.Mkdir(ctx, name)
	case scriptapi.Remove:
		err = s.Files.Remove(ctx, name)
	case scriptapi.Rename:
		err = s.Files.Rename(ctx, name, request.To)
	case scriptapi.Copy:
		err = s.Files.Copy(ctx, name, request.To)
	case scriptapi.Text:
		reply.Data, err = s.Readers.Text(ctx, name)
	case scriptapi.Query:
		reply.Data, err = s.Readers.Query(ctx, request.SQL, name, request.Options)
	case scriptapi.Hash:
		reply.Data, err = digest(request.To, request.Data)
	case scriptapi.Random:
		reply.Data, err = random(request.Length)
	default:
		err = fmt.Errorf("%w: there is no request %.40q", errInvalid, request.Op)
	}
	return err
}

func (s *session) names(ctx context.Context, dir string) (names []string, _ error) {
	entries, err := s.Files.List(ctx, dir)
	for _, entry := range entries {
		if entry.Kind == workspace.Dir {
			entry.Name += "/"
		}
		names = append(names, entry.Name)
	}
	return names, err
}

func digest(algorithm string, data []byte) ([]byte, error) {
	start := map[string]func() hash.Hash{"md5": md5.New, "sha1": sha1.New, "sha256": sha256.New, "sha512": sha512.New}[algorithm]
	if start == nil {
		return nil, fmt.Errorf("%w: the hashes are md5, sha1, sha256 and sha512", errInvalid)
	}
	sum := start()
	sum.Write(data)
	return sum.Sum(nil), nil
}

func random(length int64) ([]byte, error) {
	if length < 0 || length > maxRandom {
		return nil, fmt.Errorf("%w: at most %d random bytes come at once", errInvalid, maxRandom)
	}
	data := make([]byte, length)
	_, err := rand.Read(data)
	return data, err
}
