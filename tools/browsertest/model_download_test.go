package browsertest

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"alcove/tools/tab"
	"alcove/tools/tinygguf"
)

const firstPart = 40_000

var (
	hostedModel = tinygguf.Bytes()
	wholeModel  = storedModel{"tiny", "Tiny", len(hostedModel), true}
	partOfModel = storedModel{"tiny", "Tiny", firstPart, false}
	restOfModel = fmt.Sprintf("bytes=%d-", firstPart)
)

type modelListing struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Bytes  int    `json:"bytes"`
	URL    string `json:"url"`
	SHA256 string `json:"sha256"`
}

// A modelHost is another origin that answers each request with the next of its handlers.
type modelHost struct {
	listing modelListing
	mutex   sync.Mutex
	ranges  []string
}

func hostModel(t *testing.T, answers ...http.HandlerFunc) *modelHost {
	t.Helper()
	host := &modelHost{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		host.mutex.Lock()
		next := min(len(host.ranges), len(answers)-1)
		host.ranges = append(host.ranges, r.Header.Get("Range"))
		host.mutex.Unlock()
		w.Header().Set("Access-Control-Allow-Origin", "*")
		answers[next](w, r)
	}))
	t.Cleanup(server.Close)
	host.listing = modelListing{"tiny", "Tiny", len(hostedModel), server.URL, fmt.Sprintf("%x", sha256.Sum256(hostedModel))}
	return host
}

func (h *modelHost) open(t *testing.T) *page {
	t.Helper()
	p := openBlank(t, tab.Options{Isolated: true})
	p.createModels(h.listing)
	return p
}

func (h *modelHost) wantRanges(t *testing.T, want ...string) {
	t.Helper()
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if !slices.Equal(h.ranges, want) {
		t.Errorf("the host was asked for ranges %q, want %q", h.ranges, want)
	}
}

func serveModel(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(hostedModel))
}

func serveWithoutRanges(content []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(content) }
}

// serveFirstPart sends the start of the model, and breaks the connection once told to.
func serveFirstPart(breakOff <-chan struct{}) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", strconv.Itoa(len(hostedModel)))
		w.Header().Set("Content-Type", "application/octet-stream")
		_, _ = w.Write(hostedModel[:firstPart])
		_ = http.NewResponseController(w).Flush()
		select {
		case <-breakOff:
		case <-r.Context().Done():
		}
	}
}

func (p *page) downloadFirstPart() {
	p.t.Helper()
	p.run(`void (window.using = models.use("tiny"))`)
	p.wait(fmt.Sprintf("models.state.done > 0 && models.stored().then(([model]) => model.bytes === %d)", firstPart))
}

func TestModelDownloadsOnce(t *testing.T) {
	t.Parallel()
	host := hostModel(t, serveModel)
	p := host.open(t)
	if eval[bool](p, `performance.getEntriesByType("resource").some(({ name }) => name.includes("/vendor/") && !name.endsWith("/wllama-builds.js"))`) {
		t.Error("a heavy module was fetched before a model was chosen")
	}
	p.wantHello(`models.use("tiny"), sayHello()`)
	want := []string{"idle", "downloading", "verifying", "loading", "ready"}
	if got := eval[[]string](p, "phases"); !slices.Equal(got, want) {
		t.Errorf("the phases were %q, want %q", got, want)
	}
	p.reload()
	p.createModels(host.listing)
	p.wantModel("models.restore()", "ready", "")
	p.wantModel(`models.use("tiny")`, "ready", "")
	p.wantStored(wholeModel)
	host.wantRanges(t, "")

	p.run(`models.remove("tiny")`)
	p.wantModel("models.state", "idle", "")
	p.wantStored()
	p.wantModel(`models.use("unheard-of")`, "error", "no longer stored")
}

func TestModelDownloadResumesAfterStop(t *testing.T) {
	t.Parallel()
	for name, second := range map[string]http.HandlerFunc{"ranges": serveModel, "no ranges": serveWithoutRanges(hostedModel)} {
		t.Run(name, func(t *testing.T) {
			host := hostModel(t, serveFirstPart(nil), second)
			p := host.open(t)
			p.downloadFirstPart()
			p.wantRefusal("{ const waiting = sayHello(); models.stop(); waiting }", 409, "Choose a model")
			p.wantModel("using", "idle", "")
			p.wantStored(partOfModel)
			p.wantModel(`models.use("tiny")`, "ready", "")
			p.wantStored(wholeModel)
			host.wantRanges(t, "", restOfModel)
		})
	}
}

func TestModelDownloadResumesAfterReload(t *testing.T) {
	t.Parallel()
	host := hostModel(t, serveFirstPart(nil), serveModel)
	p := host.open(t)
	p.downloadFirstPart()
	p.reload()
	p.createModels(host.listing)
	p.wantModel("models.restore()", "idle", "")
	p.wantStored(partOfModel)
	p.wantModel(`models.use("tiny")`, "ready", "")
	host.wantRanges(t, "", restOfModel)
}

func TestModelDownloadOutlastsABadNetwork(t *testing.T) {
	t.Parallel()
	breakOff := make(chan struct{})
	signInPage := serveWithoutRanges([]byte("<!doctype html><title>Sign in</title>"))
	busy := func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }
	host := hostModel(t, serveFirstPart(breakOff), serveWithoutRanges(hostedModel[:100]), signInPage, busy, serveModel)
	p := host.open(t)
	p.downloadFirstPart()
	close(breakOff)
	p.wantModel("using", "error", "broke off")
	p.wantModel(`models.use("tiny")`, "error", "a web page instead of Tiny")
	p.wantModel(`models.use("tiny")`, "error", "status 503")
	p.wantStored(partOfModel)
	p.wantModel(`models.use("tiny")`, "ready", "")
	host.wantRanges(t, "", restOfModel, restOfModel, restOfModel, restOfModel)
}

func TestModelDownloadChecksTheHash(t *testing.T) {
	t.Parallel()
	flipped := slices.Clone(hostedModel)
	flipped[len(flipped)-1] ^= 1
	p := hostModel(t, serveWithoutRanges(flipped), serveWithoutRanges(bytes.Repeat(hostedModel, 2)), serveModel).open(t)
	for range 2 {
		p.wantModel(`models.use("tiny")`, "error", "did not match its checksum, so it was deleted")
		p.wantStored()
	}
	p.wantModel(`models.use("tiny")`, "ready", "")
}

func TestModelDownloadNeedsRoom(t *testing.T) {
	t.Parallel()
	p := hostModel(t, serveModel).open(t)
	p.limitStorage(firstPart)
	p.wantModel(`models.use("tiny")`, "error", "There is no room to store Tiny")
	p.limitStorage(100 << 20)
	p.wantModel(`models.use("tiny")`, "ready", "")
}

func TestModelDownloadIsSharedByTabs(t *testing.T) {
	t.Parallel()
	breakOff := make(chan struct{})
	host := hostModel(t, serveFirstPart(breakOff), serveModel)
	first := host.open(t)
	first.downloadFirstPart()
	second := first.newTab()
	second.createModels(host.listing)
	if !eval[bool](second, `models.remove("tiny").then(() => false, ({ message }) => message.includes("Another tab"))`) {
		t.Error("a model was removed while another tab downloaded it")
	}
	second.downloadFirstPart()
	close(breakOff)
	first.wantModel("using", "ready", "")
	second.wantModel("using", "ready", "")
	host.wantRanges(t, "", restOfModel)
}
