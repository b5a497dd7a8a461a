package indexapi_test

import (
	"errors"
	"fmt"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"alcove/internal/index/indexapi"
	"alcove/internal/index/search"
	"alcove/internal/workspace"
)

func cross(t rapid.TB, answer indexapi.Answer, failure error) (indexapi.Answer, error) {
	message, err := indexapi.PackAnswer(answer, failure)
	if err != nil {
		t.Fatal(err)
	}
	return indexapi.UnpackAnswer(message)
}

func TestMessagesCrossUnchanged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		paths := func() []string {
			return append([]string(nil), rapid.SliceOf(rapid.StringMatching(`[^\x00]+`)).Draw(t, "paths")...)
		}
		sent := indexapi.Answer{
			Listing: search.Listing{Files: paths(), Dirs: paths(), Ignored: 3},
			Content: append([]byte{}, rapid.SliceOf(rapid.Byte()).Draw(t, "content")...),
		}
		for i, path := range paths() {
			sent.Holdings.Files = append(sent.Holdings.Files, search.Holder{Path: path, Words: rapid.Uint32().Draw(t, "words"), Size: i})
		}
		if got, err := cross(t, sent, nil); err != nil || !reflect.DeepEqual(got, sent) {
			t.Fatalf("got %+v, %v; want %+v", got, err, sent)
		}
		question := indexapi.Question{Kind: indexapi.Holding, Probe: search.Probe{Paths: paths(), Words: []string{"a\x00b"}}}
		message, _ := indexapi.PackQuestion(question)
		if got, err := indexapi.UnpackQuestion(message); err != nil || !reflect.DeepEqual(got, question) {
			t.Fatalf("got %+v, %v; want %+v", got, err, question)
		}
	})
}

func TestErrorsKeepTheirIdentity(t *testing.T) {
	sent := fmt.Errorf("src: %w", workspace.ErrNoAccess)
	_, got := cross(t, indexapi.Answer{}, sent)
	if !errors.Is(got, workspace.ErrNoAccess) || errors.Is(got, workspace.ErrNotFound) || got.Error() != sent.Error() {
		t.Errorf("%v crossed as %#v", sent, got)
	}
}
