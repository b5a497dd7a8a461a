//go:build js && wasm

package browser

import (
	"context"
	"strings"
	"sync"

	"alcove/internal/index/indexapi"
)

// ServeSurvey is the module's end of Surveys. It returns when the project is closed.
func ServeSurvey(open func(location string, progress func(done, total int)) (indexapi.Surveyor, error)) error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	var server surveyServer
	for {
		message, err := meanings{}.call(ctx, host, "receive")
		if err != nil {
			return err
		}
		switch message.Get("kind").String() {
		case "open":
			server.Surveyor, err = open(message.Get("location").String(), func(done, total int) { host.Call("progress", done, total) })
		case "changed":
			server.changed(message.Get("paths").String())
		case "ask":
			server.start(ctx, message.Get("id").Int(), bytesFromJS(message.Get("bytes")))
		case "cancel":
			server.cancel(message.Get("id").Int())
		case "close":
			return nil
		}
		if err != nil {
			return err
		}
	}
}

type surveyServer struct {
	indexapi.Surveyor
	cancels sync.Map // by the id of a question in progress
}

func (s *surveyServer) changed(paths string) {
	if paths == "" {
		s.Changed(nil)
	} else {
		s.Changed(strings.Split(paths, pathSeparator))
	}
}

func (s *surveyServer) start(ctx context.Context, id int, message []byte) {
	ctx, cancel := context.WithCancel(ctx)
	s.cancels.Store(id, cancel)
	go func() {
		defer s.cancel(id)
		answer, err := indexapi.PackAnswer(s.answer(ctx, message))
		if err != nil {
			panic(err) // only our own types are sent
		}
		host.Call("answer", id, bytesToJS(answer))
	}()
}

func (s *surveyServer) cancel(id int) {
	if cancel, running := s.cancels.LoadAndDelete(id); running {
		cancel.(context.CancelFunc)()
	}
}

func (s *surveyServer) answer(ctx context.Context, message []byte) (indexapi.Answer, error) {
	question, err := indexapi.UnpackQuestion(message)
	for i := 0; i < len(question.Mounts) && err == nil; i++ {
		question.Mounts[i].Files, err = OpenFolder(question.Mounts[i].Location)
	}
	if err != nil {
		return indexapi.Answer{}, err
	}
	return s.Ask(ctx, question)
}
