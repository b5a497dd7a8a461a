package indexapi

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"alcove/internal/index/search"
	"alcove/internal/platform/store"
	"alcove/internal/workspace"
)

// A message is JSON, then lists of paths, then raw content. JSON is too slow on wasm for the last two.
// Neither JSON nor a path holds a NUL, and no path is empty: so a NUL ends each path, and one more the list.
const end = "\x00"

// identities are the errors that errors.Is still finds on the other side.
var identities = []error{
	context.Canceled, context.DeadlineExceeded, search.ErrGit, store.ErrFull, store.ErrNewer,
	workspace.ErrNotFound, workspace.ErrIsDir, workspace.ErrNotDir, workspace.ErrOutside, workspace.ErrLink,
	workspace.ErrNameRefused, workspace.ErrNoAccess, workspace.ErrUnsettled, workspace.ErrDetached,
}

// failure is an error that has crossed.
type failure struct {
	Message string
	Matches []int // in identities
}

func (f *failure) Error() string { return f.Message }

func (f *failure) Is(target error) bool {
	return slices.ContainsFunc(f.Matches, func(i int) bool { return errors.Is(target, identities[i]) })
}

type reply struct {
	Answer
	Failure *failure
	holders []string // Holdings.Files, each as "WORDS SIZE PATH"
}

// pack empties the lists, so that the JSON leaves them out.
func pack(head any, lists []*[]string, content []byte) ([]byte, error) {
	var tail []byte
	for _, list := range lists {
		for _, path := range *list {
			tail = append(append(tail, path...), end...)
		}
		tail, *list = append(tail, end...), nil
	}
	encoded, err := json.Marshal(head)
	return bytes.Join([][]byte{encoded, []byte(end), tail, content}, nil), err
}

func unpack(message []byte, head any, lists []*[]string) (content string, err error) {
	encoded, tail, _ := bytes.Cut(message, []byte(end))
	if err := json.Unmarshal(encoded, head); err != nil {
		return "", err
	}
	rest := string(tail) // all paths share it
	for _, list := range lists {
		for {
			var path string
			if path, rest, _ = strings.Cut(rest, end); path == "" {
				break
			}
			*list = append(*list, path)
		}
	}
	return rest, nil
}

func (q *Question) lists() []*[]string { return []*[]string{&q.Probe.Paths} }

func (r *reply) lists() []*[]string {
	return []*[]string{&r.Listing.Files, &r.Listing.Dirs, &r.holders}
}

// PackQuestion readies a question for the way to a module.
func PackQuestion(question Question) ([]byte, error) { return pack(&question, question.lists(), nil) }

// UnpackQuestion undoes PackQuestion.
func UnpackQuestion(message []byte) (question Question, err error) {
	_, err = unpack(message, &question, question.lists())
	return question, err
}

// PackAnswer readies an answer or a failure for the way back.
func PackAnswer(answer Answer, failed error) ([]byte, error) {
	sent := reply{Answer: answer}
	if failed != nil {
		sent = reply{Failure: &failure{Message: failed.Error()}}
		for i, known := range identities {
			if errors.Is(failed, known) {
				sent.Failure.Matches = append(sent.Failure.Matches, i)
			}
		}
	}
	for _, one := range sent.Holdings.Files {
		sent.holders = append(sent.holders, strconv.FormatUint(uint64(one.Words), 10)+" "+strconv.Itoa(one.Size)+" "+one.Path)
	}
	content := sent.Content
	sent.Content, sent.Holdings.Files = nil, nil
	return pack(&sent, sent.lists(), content)
}

// UnpackAnswer undoes PackAnswer.
func UnpackAnswer(message []byte) (Answer, error) {
	var got reply
	content, err := unpack(message, &got, got.lists())
	if got.Failure != nil {
		err = got.Failure
	}
	for _, one := range got.holders {
		words, rest := cutNumber(one)
		size, path := cutNumber(rest)
		got.Holdings.Files = append(got.Holdings.Files, search.Holder{Path: path, Words: uint32(words), Size: int(size)})
	}
	got.Content = []byte(content)
	return got.Answer, err
}

func cutNumber(text string) (number uint64, rest string) {
	digits, rest, _ := strings.Cut(text, " ")
	number, _ = strconv.ParseUint(digits, 10, 32) // PackAnswer wrote it
	return number, rest
}
