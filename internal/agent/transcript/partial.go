package transcript

import (
	"context"
	"strings"
	"sync"
	"time"
)

// saveInterval is the most of a reply that a reload or a crash loses.
const saveInterval = 300 * time.Millisecond

// partialRecord is a reply in progress, which belongs after the entry of that number.
type partialRecord struct {
	Turn     string `json:"turn"`
	After    int    `json:"after"`
	Text     string `json:"text"`
	Thinking string `json:"thinking"`
}

func (c Conversations) partialPrefix(id string) string {
	return "replies/" + c.Project + "/" + id + "/"
}

func (l *Log) partialKey() string { return l.conversations.partialPrefix(l.id) + "partial" }

// Partial keeps a reply in the store while it arrives, since a tab that closes gets no time to save it. A nil one keeps nothing.
type Partial struct {
	log  *Log
	turn string
	save func()

	saving sync.Mutex // held around each use of the store; guards stored
	stored bool

	mu             sync.Mutex // guards all below
	text, thinking strings.Builder
	after          int
	timer          *time.Timer
}

// Partial readies the log for a turn's replies.
func (l *Log) Partial(ctx context.Context, turn string) *Partial {
	p := &Partial{log: l, turn: turn}
	p.save = func() { p.store(context.WithoutCancel(ctx)) }
	return p
}

// Add takes the next piece, and never waits for the store.
func (p *Partial) Add(text, thinking string) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.text.WriteString(text)
	p.thinking.WriteString(thinking)
	if p.after = len(p.log.Entries()); p.timer == nil {
		p.timer = time.AfterFunc(saveInterval, p.save)
	}
}

// Discard is for a reply that has become an entry, or that is given up.
func (p *Partial) Discard() {
	if p == nil {
		return
	}
	p.mu.Lock()
	p.text.Reset()
	p.thinking.Reset()
	p.mu.Unlock()
	p.save()
}

// store makes the record say what has arrived. If that fails, storing the whole reply will report it.
func (p *Partial) store(ctx context.Context) {
	p.saving.Lock()
	defer p.saving.Unlock()
	p.mu.Lock()
	record := partialRecord{Turn: p.turn, After: p.after, Text: p.text.String(), Thinking: p.thinking.String()}
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
	}
	p.mu.Unlock()
	owner := p.log.conversations
	if strings.TrimSpace(record.Text) != "" {
		record.Text, record.Thinking, p.stored = owner.Masks.Text(record.Text), owner.Masks.Text(record.Thinking), true
		_ = format.Save(ctx, owner.Store, p.log.partialKey(), record)
	} else if p.stored {
		p.stored = owner.Store.Delete(ctx, p.log.partialKey()) != nil
	}
}

// KeepPartial makes an entry of the reply that was arriving when the turn was interrupted, if there was one.
func (l *Log) KeepPartial(ctx context.Context, turn string) error {
	var record partialRecord
	if err := format.Load(ctx, l.conversations.Store, l.partialKey(), &record); err != nil || record.Turn == "" {
		return err
	}
	if record.Turn == turn && record.After == len(l.Entries()) {
		if err := l.Append(ctx, Entry{Kind: Assistant, Turn: turn, Text: record.Text, Thinking: record.Thinking}); err != nil {
			return err
		}
	}
	return l.conversations.Store.Delete(ctx, l.partialKey())
}
