package connectorapi

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/netip"
	"strings"
	"time"

	"alcove/internal/llm"
)

// maxBody fits one message of the bridge, even as base64.
const maxBody = 10 << 20

var errTooLarge = errors.New("its answer is larger than the limit of 10 MB")

// Request is one HTTP request. The bridge takes it as it is.
type Request struct {
	llm.HTTPRequest
	// Delay comes before it is sent. Slow gives it minutes in place of seconds.
	Delay time.Duration
	Slow  bool
	// Public has the bridge refuse a name that leads to this machine or its network.
	Public bool
}

// Response is a whole HTTP response. Of a stream of events, Body is the one that answers a JSON-RPC request.
type Response struct {
	Status int
	Header map[string]string
	Body   []byte
	// LastEvent and Retry say how to resume a stream that ended before that answer.
	LastEvent, Retry string
	// RefusedPage stands for the rest where CORS has withheld it.
	RefusedPage bool
}

// Read takes in a response and closes it.
func Read(from *llm.HTTPResponse) (response Response, err error) {
	defer from.Body.Close()
	response.Status, response.Header = from.Status, from.Header
	body := &io.LimitedReader{R: from.Body, N: maxBody + 1}
	if strings.HasPrefix(from.Header["content-type"], "text/event-stream") {
		response.readEvents(body)
	} else {
		response.Body, err = io.ReadAll(body)
	}
	if body.N == 0 {
		return Response{}, errTooLarge
	}
	return response, err
}

// readEvents stops at the answer, since a server need not end its stream. One that breaks off is like one that ends.
func (r *Response) readEvents(stream io.Reader) {
	lines := bufio.NewScanner(stream)
	lines.Buffer(nil, 2*maxBody)
	var data []byte
	for more, id := true, ""; more; {
		more = lines.Scan()
		field, value, _ := bytes.Cut(lines.Bytes(), []byte(":"))
		switch value = bytes.TrimPrefix(value, []byte(" ")); {
		case !more || len(lines.Bytes()) == 0:
			var message struct{ Result, Error json.RawMessage }
			if json.Unmarshal(data, &message) == nil && len(message.Result)+len(message.Error) > 0 {
				r.Body = data
				return
			}
			if data = data[:0]; more {
				r.LastEvent = id
			}
		case string(field) == "data":
			data = append(append(data, value...), '\n')
		case string(field) == "id":
			id = string(value)
		case string(field) == "retry":
			r.Retry = string(value)
		}
	}
}

var (
	// sharedNetwork is that of carriers and of VPNs such as Tailscale.
	sharedNetwork = netip.PrefixFrom(netip.AddrFrom4([4]byte{100, 64}), 10)
	localEndings  = []string{".localhost", ".local", ".lan", ".internal", ".home.arpa"}
)

// IsLocal reports whether a host's name or address plainly says that it is this machine or on its network.
func IsLocal(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return !ip.IsGlobalUnicast() || ip.IsPrivate() || sharedNetwork.Contains(ip.Unmap())
	}
	for _, ending := range localEndings {
		if strings.HasSuffix(host, ending) {
			return true
		}
	}
	return !strings.Contains(host, ".")
}
