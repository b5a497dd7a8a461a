// Package journal is the one way to change a file: check the guards, check the version, store the old
// bytes, write. Undo and redo replay what it stored.
package journal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"alcove/internal/platform/store"
	"alcove/internal/workspace"
)

// Format 2 added moves, files' times and turns of commands, and format 3 writes that are made side by side.
// A record of an earlier format is a valid one of the later.
const format store.Format = 3

// Limits bound one project's journal. The oldest turns go first. Minor turns are counted apart, up to a
// fifth as many, and give up their bytes before any other turn does.
type Limits struct {
	Bytes int64
	Turns int
}

// DefaultLimits are the limits that the documentation states.
var DefaultLimits = Limits{Bytes: 1 << 30, Turns: 500}

// ErrBusy is returned while another tab or process works on the project.
var ErrBusy = errors.New("another Alcove tab or command is working on this folder; let it finish or stop it there")

// ErrTurnFull refuses changes that would take one turn past the limit in bytes, which follows these words.
var ErrTurnFull = errors.New("one turn can change at most")

// Journal records the changes to one project.
type Journal struct {
	files  workspace.FS
	store  store.Store
	root   string
	limits Limits
	listen func([]Moved)

	writing sync.Mutex

	holding sync.Mutex
	holders int
	unlock  func()
}

// turn heads the steps that one turn took.
type turn struct {
	ID     string `json:"id"`
	Order  int    `json:"order"`
	Bytes  int64  `json:"bytes"`
	Undone bool   `json:"undone,omitempty"`
	// Mixed is set when some of its files are undone and others are not.
	Mixed bool `json:"mixed,omitempty"`
	// Minor marks a turn of ApplyMinor.
	Minor bool `json:"minor,omitempty"`
	// Commands is set when the turn ran something whose effects the journal does not see.
	Commands bool `json:"commands,omitempty"`
	// Refused is set when its last undo left a file alone.
	Refused bool `json:"refused,omitempty"`
	// Time is when it began, in milliseconds.
	Time int64 `json:"time,omitempty"`
}

// Aside starts the id of a turn that ran unattended. Such turns are counted apart, like minor ones, and are
// undone only when named.
const Aside = "auto-"

// rank orders turns by how readily they give up their bytes.
type rank int

const (
	aside rank = iota
	minor
	major
)

func (t turn) rank() rank {
	switch {
	case strings.HasPrefix(t.ID, Aside):
		return aside
	case t.Minor:
		return minor
	}
	return major
}

// step is one change to one path, or else a run of Moves. Twin is the other end of a move that was made by copying.
type step struct {
	Path   string  `json:"path"`
	Before Version `json:"before"`
	After  Version `json:"after"`
	Twin   string  `json:"twin,omitempty"`
	Moves  []move  `json:"moves,omitempty"`
	// Number ends the step's key, which a step of moves must know in order to be stored again.
	Number int `json:"number,omitempty"`
}

// New returns the journal of the project with this id.
func New(files workspace.FS, s store.Store, project string, limits Limits) *Journal {
	return &Journal{files: files, store: s, root: "journal/" + project + "/", limits: limits}
}

func (j *Journal) turnKey(id string) string       { return j.root + "turns/" + id }
func (j *Journal) dataPrefix(id string) string    { return j.root + "data/" + id + "/" }
func (j *Journal) stepPrefix(id string) string    { return j.dataPrefix(id) + "steps/" }
func (j *Journal) blobKey(id, hash string) string { return j.dataPrefix(id) + "blobs/" + hash }

func (j *Journal) stepKey(id string, number int) string {
	return fmt.Sprintf("%s%08d", j.stepPrefix(id), number)
}

// Hold keeps other tabs and processes off the project until release is called. Holds may nest.
// The first one settles a write that a crash left unfinished.
func (j *Journal) Hold(ctx context.Context) (release func(), err error) {
	j.holding.Lock()
	defer j.holding.Unlock()
	if j.holders == 0 {
		unlock, err := j.store.TryLock(ctx, j.root+"lock")
		if errors.Is(err, store.ErrLocked) {
			return nil, ErrBusy
		}
		if err != nil {
			return nil, err
		}
		if err := j.settle(ctx); err != nil {
			unlock()
			return nil, err
		}
		j.unlock = unlock
	}
	j.holders++
	return func() {
		j.holding.Lock()
		defer j.holding.Unlock()
		if j.holders--; j.holders == 0 {
			j.unlock()
		}
	}, nil
}

// exclusively runs work as the project's only writer.
func (j *Journal) exclusively(ctx context.Context, work func() error) error {
	release, err := j.Hold(ctx)
	if err != nil {
		return err
	}
	defer release()
	j.writing.Lock()
	defer j.writing.Unlock()
	if err := j.settle(ctx); err != nil {
		return err
	}
	return work()
}

// turns lists the journal, oldest first.
func (j *Journal) turns(ctx context.Context) ([]turn, error) {
	turns, err := store.LoadAllOr[turn](ctx, format, j.store, j.root+"turns/", j.headAnew(ctx))
	slices.SortStableFunc(turns, func(a, b turn) int { return cmp.Compare(a.Order, b.Order) })
	return turns, err
}

func (j *Journal) steps(ctx context.Context, id string) ([]step, error) {
	return store.LoadAll[step](ctx, format, j.store, j.stepPrefix(id))
}

// reserve counts bytes against a turn and drops other turns until the limits hold.
func (j *Journal) reserve(ctx context.Context, current turn, bytes int64) error {
	others, err := j.turns(ctx)
	if err != nil {
		return err
	}
	current.Order, current.Time = 1, time.Now().UnixMilli()
	if len(others) > 0 {
		current.Order += others[len(others)-1].Order
	}
	if i := slices.IndexFunc(others, func(one turn) bool { return one.ID == current.ID }); i >= 0 {
		begun := others[i]
		begun.Minor, begun.Commands = begun.Minor && current.Minor, begun.Commands || current.Commands
		current = begun
		others = slices.Delete(others, i, i+1)
	}
	if current.Bytes += bytes; current.Bytes > j.limits.Bytes {
		return fmt.Errorf("%w %d MB, the most that Alcove keeps for undo", ErrTurnFull, j.limits.Bytes>>20)
	}
	for _, id := range j.limits.surplus(others, current) {
		if err := j.drop(ctx, id); err != nil {
			return err
		}
	}
	current.Undone = false
	return format.Save(ctx, j.store, j.turnKey(current.ID), current)
}

// surplus names the turns that must go to make room for current.
func (l Limits) surplus(others []turn, current turn) (ids []string) {
	total := current.Bytes
	for _, one := range others {
		total += one.Bytes
	}
	for class := aside; class <= major; class++ {
		peers := slices.DeleteFunc(slices.Clone(others), func(one turn) bool { return one.rank() != class })
		room := l.Turns
		if class != major {
			room /= 5
		}
		if current.rank() == class {
			room--
		}
		for ; len(peers) > 0 && (total > l.Bytes || len(peers) > room); peers = peers[1:] {
			ids, total = append(ids, peers[0].ID), total-peers[0].Bytes
		}
	}
	return ids
}

// drop removes steps before the bytes they refer to, and the header last so that a crash leaves no orphan.
func (j *Journal) drop(ctx context.Context, id string) error {
	for _, prefix := range []string{j.stepPrefix(id), j.dataPrefix(id)} {
		keys, err := j.store.Keys(ctx, prefix)
		if err != nil {
			return err
		}
		slices.Reverse(keys)
		for some := range slices.Chunk(keys, maxRun) {
			if err := together(len(some), func(i int) error { return j.store.Delete(ctx, some[i]) }); err != nil {
				return err
			}
		}
	}
	return j.store.Delete(ctx, j.turnKey(id))
}
