package transcript_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"alcove/internal/agent/transcript"
	"alcove/internal/llm"
	"alcove/internal/platform/store"
)

func TestAVersionStandsAloneAndSurvivesABackup(t *testing.T) {
	ctx := t.Context()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	here := transcript.Conversations{Store: store.NewMemory(), Project: "p", Now: time.Now, Announce: func(transcript.Entry) {}}
	first := here.Begin("first")
	photo := transcript.Attachment{Path: "a.png", Sent: transcript.SentImage, Image: &llm.Image{Data: []byte("pixels")}}
	must(errors.Join(
		first.Append(ctx, transcript.Entry{Kind: transcript.User, Turn: "a", Text: "Look", Attachments: []transcript.Attachment{photo}}),
		first.Append(ctx, transcript.Entry{Kind: transcript.End, Turn: "a"}),
		first.Append(ctx, transcript.Entry{Kind: transcript.User, Turn: "b", Text: "Again"}),
	))
	_, err := first.Branch(ctx, 3, "second")
	must(errors.Join(err, here.Delete(ctx, "first")))

	keys, err := here.Store.Keys(ctx, transcript.BackupPrefix)
	must(err)
	var records []store.Record
	for _, key := range slices.Concat(keys[len(keys)-1:], keys[:len(keys)-1]) { // the summary sorts last, and goes first
		value, err := here.Store.Get(ctx, key)
		record := store.Record{Key: key, Value: value}
		must(errors.Join(err, transcript.CheckRecord(record, len(records))))
		records = append(records, record)
	}
	there := here
	there.Store = store.NewMemory()
	_, err = there.Import(ctx, records)
	must(err)

	second, err := there.Open(ctx, "second")
	must(err)
	pixels, err := second.Image(ctx, second.Entries()[0].Attachments[0].Image.ID)
	must(err)
	summary, err := there.Summary(ctx, "second")
	must(err)
	if string(pixels) != "pixels" || len(second.Entries()) != 2 || len(summary.Forks) != 2 || summary.Forks[1].Seq != 3 {
		t.Errorf("the version has the image %q, %d entries and the forks %+v", pixels, len(second.Entries()), summary.Forks)
	}
}
