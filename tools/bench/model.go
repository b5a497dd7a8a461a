package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"alcove/tools/tab"
)

const (
	modelCase = "model"
	// The model is asked to copy text, which gives a reply long enough to time and with few near ties between words.
	modelNotice = "The roof of the north warehouse will be repaired by Hartley and Sons between the third and the ninth of May, for 4,200 pounds."
	modelFiller = "Deliveries go to the south gate while the work lasts. Visitors sign in at the front desk and wear a badge. "
)

var modelSuite = suite{cases: []string{modelCase}, prepare: func(o options) (string, func(string) ([]row, error), error) {
	if o.model == "" {
		return "", nil, errors.New("the case needs a GGUF file: make bench CASES=model MODEL=path.gguf")
	}
	if _, err := exec.LookPath(o.llamaServer); err != nil {
		return "", nil, fmt.Errorf("name llama.cpp's server with LLAMA_SERVER=path: %w", err)
	}
	if _, err := os.Stat("static/vendor/wllama/fast/wllama.wasm"); err != nil {
		return "", nil, errors.New("our build of wllama is missing: run make fastcpu first")
	}
	return filepath.Base(o.model) + " on the processor, by llama.cpp's own clock, after a short request to warm up.", o.timeModel, nil
}}

// A completion is what one build made of the timed request.
type completion struct {
	Text    string
	Threads int
	Choices []struct{ Message struct{ Content string } } // the native server's form of the text
	Timings struct {
		Read    int     `json:"prompt_n"`
		Written int     `json:"predicted_n"`
		Reading float64 `json:"prompt_per_second"`
		Writing float64 `json:"predicted_per_second"`
	}
}

// modelRequests are the one that warms up and the one that is timed.
func (o options) modelRequests() []map[string]any {
	request := func(prompt string, tokens int) map[string]any {
		return map[string]any{
			"messages": []map[string]string{{"role": "user", "content": prompt}}, "max_tokens": tokens, "temperature": 0,
			"cache_prompt": false, "chat_template_kwargs": map[string]bool{"enable_thinking": false},
		}
	}
	prompt := strings.Repeat(modelFiller, 2*o.scale) + "\n\nNotice: " + modelNotice + "\n\nRepeat the notice word for word."
	return []map[string]any{request("Hello", 2), request(prompt, 32)}
}

func (o options) timeModel(string) ([]row, error) {
	ours, err := o.completeInTab("fast")
	if err != nil {
		return nil, err
	}
	stock, err := o.completeInTab("stock")
	if err != nil {
		return nil, err
	}
	native, err := o.completeNatively(ours.Threads)
	if err != nil {
		return nil, err
	}
	log.Printf("%d threads read %d tokens and wrote %d: %q", ours.Threads, ours.Timings.Read, ours.Timings.Written, ours.Text)
	// At a near tie those two differ themselves.
	if nativeText := native.Choices[0].Message.Content; ours.Text != stock.Text && ours.Text != nativeText {
		err = fmt.Errorf("our build wrote %q, the stock build %q, and the native one %q", ours.Text, stock.Text, nativeText)
	}
	const reading, writing = "Reading a prompt", "Writing"
	return []row{
		{work: reading, ours: ours.Timings.Reading, beside: "wllama's stock build", theirs: stock.Timings.Reading, unit: tokensASecond, minRatio: 3},
		{work: reading, ours: ours.Timings.Reading, beside: "native llama.cpp", theirs: native.Timings.Reading, unit: tokensASecond},
		{work: writing, ours: ours.Timings.Writing, beside: "wllama's stock build", theirs: stock.Timings.Writing, unit: tokensASecond, minRatio: 1},
		{work: writing, ours: ours.Timings.Writing, beside: "native llama.cpp", theirs: native.Timings.Writing, unit: tokensASecond},
	}, err
}

func (o options) completeInTab(build string) (result completion, err error) {
	path, err := filepath.Abs(o.model)
	if err != nil {
		return result, err
	}
	err = inBrowser(tab.Options{Path: tab.BlankPath, Isolated: true}, path, func(v *visit) error {
		return v.Eval(fmt.Sprintf(`import("/web/model.js").then((model) => model.complete(folder, %q, %s))`, build, tab.Quote(o.modelRequests())), &result)
	})
	return result, err
}

func (o options) completeNatively(threads int) (result completion, err error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return result, err
	}
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	if err := listener.Close(); err != nil {
		return result, err
	}
	var logged bytes.Buffer
	server := exec.Command(o.llamaServer, "-m", o.model, "-c", "8192", "-np", "1", "-ngl", "0", "-t", strconv.Itoa(threads), "--host", "127.0.0.1", "--port", port)
	server.Stderr = &logged
	if err := server.Start(); err != nil {
		return result, err
	}
	ended := make(chan error, 1)
	go func() { ended <- server.Wait() }()
	defer func() { _ = server.Process.Kill() }()
	for requests := o.modelRequests(); len(requests) > 0; {
		select {
		case err := <-ended:
			return result, errors.Join(fmt.Errorf("llama-server ended: %s", logged.String()), err)
		case <-time.After(100 * time.Millisecond):
		}
		response, err := http.Post("http://127.0.0.1:"+port+"/v1/chat/completions", "application/json", strings.NewReader(tab.Quote(requests[0])))
		if err != nil {
			continue // it does not listen yet
		}
		err = errors.Join(json.NewDecoder(response.Body).Decode(&result), response.Body.Close())
		switch {
		case response.StatusCode == http.StatusServiceUnavailable: // it is loading
		case response.StatusCode != http.StatusOK || err != nil || len(result.Choices) == 0:
			return result, errors.Join(errors.New("llama-server answered "+response.Status), err)
		default:
			requests = requests[1:]
		}
	}
	return result, nil
}
