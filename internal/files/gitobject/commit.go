package gitobject

import (
	"container/heap"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// maxCommits bounds a walk through history.
const maxCommits = 2_000_000

var errLongHistory = fmt.Errorf("the history is over %d commits long", maxCommits)

// ErrUnrelated reports two commits with no ancestor in common.
var ErrUnrelated = errors.New("no history in common")

// Commit is a commit, without its people.
type Commit struct {
	ID, Tree ID
	Parents  []ID
	// Cut says that a shallow clone lacks its parents, so that what it changed is unknown. Parents is then empty.
	Cut bool
	// Time is when it was committed, in seconds since 1970.
	Time int64
	// Message is a stranger's text: it is not masked, and need not be UTF-8.
	Message string
}

// Commit reads a commit.
func (r *Repository) Commit(id ID) (*Commit, error) {
	data, err := r.readAs(id, commitKind)
	if err != nil {
		return nil, err
	}
	return r.parseCommit(id, string(data))
}

func (r *Repository) parseCommit(id ID, text string) (*Commit, error) {
	header, message, _ := strings.Cut(text, "\n\n")
	c := &Commit{ID: id, Cut: r.shallow[id], Message: message}
	for line := range strings.SplitSeq(header, "\n") {
		key, value, _ := strings.Cut(line, " ")
		switch key {
		case "tree", "parent":
			other, ok := r.parseID(value)
			switch {
			case !ok:
				return nil, fmt.Errorf("%w: commit %s", ErrCorrupt, id)
			case key == "tree":
				c.Tree = other
			case !c.Cut:
				c.Parents = append(c.Parents, other)
			}
		case "committer":
			seconds, _, _ := strings.Cut(strings.TrimSpace(value[strings.LastIndexByte(value, '>')+1:]), " ")
			c.Time, _ = strconv.ParseInt(seconds, 10, 64) // git too reads a broken date as 0
		}
	}
	if c.Tree.IsZero() {
		return nil, fmt.Errorf("%w: commit %s", ErrCorrupt, id)
	}
	return c, nil
}

// Log yields a commit and its ancestors, each once, the latest first as "git log" does. An error ends it.
func (r *Repository) Log(ctx context.Context, from *Commit) iter.Seq2[*Commit, error] {
	return func(yield func(*Commit, error) bool) {
		w := walker{repository: r, marks: map[ID]mark{}}
		w.add(from, ours)
		for w.Len() > 0 {
			c := w.next()
			if !yield(c, nil) {
				return
			}
			if err := w.markParents(ctx, c, ours); err != nil {
				yield(nil, err)
				return
			}
		}
	}
}

// MergeBase returns the latest common ancestor of two commits that is no ancestor of another, or [ErrUnrelated].
func (r *Repository) MergeBase(ctx context.Context, a, b *Commit) (*Commit, error) {
	bases, err := r.commonAncestors(ctx, a, b)
	if err != nil {
		return nil, err
	}
	if len(bases) == 0 {
		return nil, ErrUnrelated
	}
	// Where clocks were wrong or equal, the walk may have met an ancestor before its descendant.
	best := bases[0]
	for _, other := range bases[1:] {
		common, err := r.commonAncestors(ctx, best, other)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(common, func(c *Commit) bool { return c.ID == best.ID }) {
			best = other
		}
	}
	return best, nil
}

// commonAncestors walks back from both commits until all that is left lies behind one that both have reached.
func (r *Repository) commonAncestors(ctx context.Context, a, b *Commit) (found []*Commit, err error) {
	w := walker{repository: r, marks: map[ID]mark{}}
	w.add(a, ours)
	w.add(b, theirs)
	for slices.ContainsFunc(w.queue, func(q queued) bool { return w.marks[q.ID]&behind == 0 }) {
		c := w.next()
		marks := w.marks[c.ID] &^ waiting
		if marks == ours|theirs {
			found, marks = append(found, c), marks|behind
		}
		if err := w.markParents(ctx, c, marks); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(found, func(c *Commit) bool { return w.marks[c.ID]&behind != 0 }), nil
}

type mark uint8

const (
	ours    mark = 1 << iota // reached from the first commit
	theirs                   // reached from the second
	behind                   // an ancestor of a common ancestor
	waiting                  // in the queue
)

// walker is a heap of commits, the latest on top. A commit enters again when it gains a mark.
type walker struct {
	repository *Repository
	marks      map[ID]mark
	queue      []queued
	added      int
}

type queued struct {
	*Commit
	order int
}

func (w *walker) add(c *Commit, marks mark) {
	if w.marks[c.ID]&waiting == 0 {
		w.added++
		heap.Push(w, queued{c, w.added})
	}
	w.marks[c.ID] |= marks | waiting
}

func (w *walker) next() *Commit {
	c := w.queue[0].Commit
	heap.Pop(w)
	w.marks[c.ID] &^= waiting
	return c
}

func (w *walker) markParents(ctx context.Context, c *Commit, marks mark) error {
	if len(w.marks) > maxCommits {
		return errLongHistory
	}
	for _, id := range c.Parents {
		if w.marks[id]&marks == marks {
			continue
		}
		parent, err := w.repository.Commit(id)
		if err != nil {
			return err
		}
		w.add(parent, marks)
	}
	return ctx.Err()
}

func (w *walker) Len() int      { return len(w.queue) }
func (w *walker) Swap(i, j int) { w.queue[i], w.queue[j] = w.queue[j], w.queue[i] }
func (w *walker) Push(x any)    { w.queue = append(w.queue, x.(queued)) }

func (w *walker) Less(i, j int) bool {
	a, b := w.queue[i], w.queue[j]
	return a.Time > b.Time || a.Time == b.Time && a.order < b.order
}

func (w *walker) Pop() any {
	w.queue = w.queue[:len(w.queue)-1]
	return nil
}
