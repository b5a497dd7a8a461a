package module

import (
	"context"
	"errors"
)

// Callback is a question that a module puts to its caller in the middle of a call, and waits on.
type Callback[Request, Reply any] struct{}

type callbackKey struct{}

// With has answer serve the calls that are made with the returned context. It may block.
func (Callback[Request, Reply]) With(ctx context.Context, answer func(Request) Reply) context.Context {
	return context.WithValue(ctx, callbackKey{}, func(question Message) (Message, error) {
		var request Request
		if err := decode(question, &request); err != nil {
			return nil, err
		}
		reply := answer(request)
		return encode(&reply)
	})
}

// CallBack puts an encoded question to whoever made the call that ctx belongs to.
func CallBack(ctx context.Context, question Message) (Message, error) {
	if answer, ok := ctx.Value(callbackKey{}).(func(Message) (Message, error)); ok {
		return answer(question)
	}
	return nil, errors.New("a module asked a question that its caller does not answer")
}
