package indexapi

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

// slow takes a second over each question, and notes how each ended.
type slow struct{ ended chan string }

func (slow) Changed([]string) {}

func (s slow) Ask(ctx context.Context, question Question) (Answer, error) {
	name := map[bool]string{true: "summary", false: "walk"}[question.Kind == Summary]
	select {
	case <-time.After(time.Second):
		s.ended <- name
	case <-ctx.Done():
		s.ended <- name + " gave way"
	}
	return Answer{}, ctx.Err()
}

func TestWorkThatCanWaitGivesWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, ended := t.Context(), make(chan string, 5)
		client := NewClient(ctx, slow{ended})
		go func() {
			time.Sleep(lull / 2)
			if _, err := client.Walk(ctx, "."); err != nil {
				t.Error(err)
			}
		}()
		go func() {
			if _, err := client.Summary(ctx); err != nil {
				t.Error(err)
			}
		}()
		client.Root().AwaitLull(ctx)
		close(ended)
		var got []string
		for one := range ended {
			got = append(got, one)
		}
		if want := []string{"summary gave way", "walk", "summary"}; !slices.Equal(got, want) {
			t.Errorf("before the lull came %q, want %q", got, want)
		}
	})
}
