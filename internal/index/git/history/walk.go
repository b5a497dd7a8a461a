package history

import (
	"cmp"
	"container/heap"
	"context"
	"fmt"
	"strings"

	"alcove/internal/index/git/repo"
	"alcove/internal/platform/pace"
)

const (
	maxWalked = 500_000
	// skewAllowance is how many more commits a range looks at when it seems complete, in case clocks were wrong.
	skewAllowance = 5
)

// node is a commit without its text, so that a long walk stays small.
type node struct {
	id, tree repo.ID
	parents  []repo.ID
	time     int64
	arrival  int
	entry    *repo.Entry // at the walk's path, once looked up

	queued, waiting bool
}

// queue gives the newest commit first, and among equals the one that came first.
type queue []*node

func (q queue) Len() int      { return len(q) }
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(n any)   { *q = append(*q, n.(*node)) }

func (q queue) Less(i, j int) bool {
	return q[i].time > q[j].time || q[i].time == q[j].time && q[i].arrival < q[j].arrival
}

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

type walk struct {
	repo     *repo.Repo
	path     string
	shallow  map[repo.ID]bool
	bottom   *node            // A in A..B
	excluded map[repo.ID]bool // the history of A, as far as it is known
	nodes    map[repo.ID]*node
	queue    queue
	arrived  int
	wanted   int       // commits in the queue that are not excluded
	cutOff   []repo.ID // the shallow ends that were reached
	pacer    pace.Pacer
}

func newWalk(ctx context.Context, r *repo.Repo, rev, path string) (*walk, error) {
	if strings.Contains(rev, "...") {
		return nil, fmt.Errorf("%w: use A..B, with two dots, for the commits in B that are not in A", repo.ErrRevision)
	}
	shallow, err := r.Shallow(ctx)
	if err != nil {
		return nil, err
	}
	w := &walk{repo: r, path: path, shallow: shallow, excluded: map[repo.ID]bool{}, nodes: map[repo.ID]*node{}}
	if from, to, isRange := strings.Cut(rev, ".."); isRange {
		if w.bottom, err = w.start(ctx, from); err != nil {
			return nil, err
		}
		w.exclude(w.bottom)
		rev = to
	}
	_, err = w.start(ctx, rev)
	return w, err
}

func (w *walk) start(ctx context.Context, rev string) (*node, error) {
	commit, err := w.repo.ResolveCommit(ctx, rev)
	if err != nil {
		return nil, err
	}
	n, err := w.node(ctx, commit.ID)
	if err == nil {
		w.enqueue(n)
	}
	return n, err
}

func (w *walk) node(ctx context.Context, id repo.ID) (*node, error) {
	if n := w.nodes[id]; n != nil {
		return n, nil
	}
	if len(w.nodes) >= maxWalked {
		return nil, fmt.Errorf("a log looks at up to %d commits; give a shorter range, such as HEAD~1000..HEAD", maxWalked)
	}
	commit, err := w.repo.Commit(ctx, id)
	if err != nil {
		return nil, err
	}
	n := &node{id: id, tree: commit.Tree, time: commit.Committer.Time.Unix()}
	if !w.shallow[id] {
		n.parents = commit.Parents
	}
	w.nodes[id] = n
	return n, nil
}

func (w *walk) enqueue(n *node) {
	if n.queued {
		return
	}
	w.arrived++
	n.queued, n.waiting, n.arrival = true, true, w.arrived
	if !w.excluded[n.id] {
		w.wanted++
	}
	heap.Push(&w.queue, n)
}

// exclude marks a commit and its ancestors, up to the first that are not read yet.
func (w *walk) exclude(start *node) {
	for pending := []repo.ID{start.id}; len(pending) > 0; {
		id := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		n, marked := w.nodes[id], w.excluded[id]
		if w.excluded[id] = true; n == nil || marked && n != start {
			continue
		}
		if n.waiting && !marked {
			w.wanted--
		}
		pending = append(pending, n.parents...)
	}
}

// each visits the commits to list until visit returns false.
func (w *walk) each(ctx context.Context, visit func(*repo.Commit) bool) error {
	// A range is walked to its end first, since a commit may turn out to be excluded after it was met.
	var met []step
	for spare, oldest := skewAllowance, int64(1<<62); len(w.queue) > 0 && spare > 0; {
		next, err := w.advance(ctx)
		switch {
		case err != nil:
			return err
		case w.bottom == nil:
			if more, err := w.list(ctx, next, visit); !more {
				return err
			}
		case !w.excluded[next.id]:
			met, oldest = append(met, next), next.time
		case w.wanted > 0 || len(w.queue) > 0 && w.queue[0].time >= oldest:
			spare = skewAllowance
		default:
			spare--
		}
	}
	for _, next := range met {
		if more, err := w.list(ctx, next, visit); !more {
			return err
		}
	}
	return nil
}

// step is a commit with the parents that the walk follows from it.
type step struct {
	*node
	followed []*node
}

func (w *walk) advance(ctx context.Context) (step, error) {
	next := step{node: heap.Pop(&w.queue).(*node)}
	if next.waiting = false; !w.excluded[next.id] {
		w.wanted--
	}
	for _, id := range next.parents {
		parent, err := w.node(ctx, id)
		if err != nil {
			return step{}, err
		}
		next.followed = append(next.followed, parent)
		if w.excluded[next.id] {
			w.exclude(parent)
		} else if !everything(w.path) && w.relevant(parent) {
			// As in git, a parent that already had the path as it is explains it alone.
			if same, err := w.samePath(ctx, next.node, parent); err != nil {
				return step{}, err
			} else if same {
				next.followed = []*node{parent}
				break
			}
		}
	}
	for _, parent := range next.followed {
		w.enqueue(parent)
	}
	return next, w.pacer.Breathe(ctx)
}

func (w *walk) relevant(n *node) bool { return !w.excluded[n.id] || n == w.bottom }

func (w *walk) list(ctx context.Context, s step, visit func(*repo.Commit) bool) (more bool, err error) {
	if w.excluded[s.id] {
		return true, nil
	}
	if w.shallow[s.id] {
		w.cutOff = append(w.cutOff, s.id)
	}
	if changed, err := w.changedPath(ctx, s); !changed {
		return err == nil, err
	}
	commit, err := w.repo.Commit(ctx, s.id)
	return err == nil && visit(commit), err
}

// changedPath reports whether a commit differs at the path from a parent. Parents outside a range count only if
// there are no others.
func (w *walk) changedPath(ctx context.Context, s step) (bool, error) {
	if everything(w.path) {
		return true, nil
	}
	if len(s.followed) == 0 {
		entry, err := w.entry(ctx, s.node)
		return entry.ID != "", err
	}
	var hasRelevant, fromRelevant, fromAny bool
	for _, parent := range s.followed {
		same, err := w.samePath(ctx, s.node, parent)
		if err != nil {
			return false, err
		}
		if fromAny = fromAny || !same; w.relevant(parent) {
			hasRelevant, fromRelevant = true, fromRelevant || !same
		}
	}
	return fromRelevant || !hasRelevant && fromAny, nil
}

func (w *walk) samePath(ctx context.Context, a, b *node) (bool, error) {
	inA, errA := w.entry(ctx, a)
	inB, errB := w.entry(ctx, b)
	return inA == inB, cmp.Or(errA, errB)
}

func (w *walk) entry(ctx context.Context, n *node) (repo.Entry, error) {
	if n.entry == nil {
		entry, err := w.repo.Lookup(ctx, n.tree, w.path)
		if err != nil {
			return repo.Entry{}, err
		}
		entry.Name = "" // it would keep the whole tree in memory
		entry.ID = repo.ID(strings.Clone(string(entry.ID)))
		n.entry = &entry
	}
	return *n.entry, nil
}
