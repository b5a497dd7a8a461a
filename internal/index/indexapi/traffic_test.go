package indexapi

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"alcove/internal/module"
)

// slow takes a second over each question, and notes how each ended.
func slow[Args, Reply any](f module.Func[Args, Reply], ended chan string) module.Handler {
	return f.Handle(func(ctx context.Context, _ Args) (reply Reply, err error) {
		select {
		case <-time.After(time.Second):
			ended <- f.Name
		case <-ctx.Done():
			ended <- f.Name + " gave way"
		}
		return reply, ctx.Err()
	})
}

func TestWorkThatCanWaitGivesWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, ended := t.Context(), make(chan string, 5)
		client := clientOf(ctx, slow(Walk, ended), slow(Summary, ended))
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
