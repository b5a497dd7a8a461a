//go:build js && wasm

package browser

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"syscall/js"

	"alcove/internal/index/indexapi"
)

// Surveys is an indexapi.Opener whose surveys run in the module of that name.
type Surveys struct{}

// remoteSurvey drives static/host/survey.js.
type remoteSurvey struct {
	shim   js.Value
	lastID atomic.Int32
}

// Survey starts to load the module at once.
func (Surveys) Survey(life context.Context, root indexapi.Folder, progress func(done, total int)) indexapi.Surveyor {
	listener := js.FuncOf(func(_ js.Value, args []js.Value) any {
		progress(args[0].Int(), args[1].Int())
		return nil
	})
	shim := host.Call("openSurvey", root.Location, listener)
	context.AfterFunc(life, func() {
		shim.Call("close")
		listener.Release()
	})
	return &remoteSurvey{shim: shim}
}

func (s *remoteSurvey) Changed(paths []string) {
	s.shim.Call("changed", strings.Join(paths, pathSeparator))
}

func (s *remoteSurvey) Ask(ctx context.Context, question indexapi.Question) (indexapi.Answer, error) {
	message, err := indexapi.PackQuestion(question)
	if err != nil {
		return indexapi.Answer{}, err
	}
	id := s.lastID.Add(1)
	answer, err := meanings{}.call(ctx, s.shim, "ask", id, bytesToJS(message))
	if thrown, ok := errors.AsType[*exception](err); ok {
		return indexapi.Answer{}, errors.New(thrown.message)
	}
	if err != nil {
		s.shim.Call("cancel", id)
		return indexapi.Answer{}, err
	}
	return indexapi.UnpackAnswer(bytesFromJS(answer))
}
