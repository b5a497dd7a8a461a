// Package bridgeclient is the core's side of a connection to a bridge: the pairing code, what commands print, and the
// mirror of the virtual workspace.
package bridgeclient

import (
	"context"
	"errors"
	"strings"

	"alcove/internal/privacy/egress"
)

// Call makes one request of a bridge, as rpc.Peer.Call does.
type Call func(ctx context.Context, method string, params, result any, output func(string)) error

const (
	scheme        = "ws://"
	tokenLetters  = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
	shortestToken = 4
)

// ParseCode finds the line that alcove-bridge printed in whatever was pasted along with it.
func ParseCode(pasted string) (host, token string, err error) {
	err = errors.New("That is not a pairing code. Paste the whole line that alcove-bridge printed, which starts with ws:// and has a # in it.")
	for _, rest := range strings.Split(pasted, scheme)[1:] {
		host, after, _ := strings.Cut(rest, "#")
		host = strings.ToLower(strings.TrimSuffix(host, "/"))
		token := after[:len(after)-len(strings.TrimLeft(after, tokenLetters))]
		switch {
		case len(token) < shortestToken || strings.Trim(host, tokenLetters+".:[]") != "":
		case egress.IsLoopback("http://" + host):
			return host, token, nil
		default:
			err = errors.New("That code is for another machine. Alcove pairs only with a bridge on this one, such as ws://127.0.0.1:8765.")
		}
	}
	return "", "", err
}
