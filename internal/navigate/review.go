package navigate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sindexer/bm25"
	"sindexer/internal/files/gitobject"
	"sindexer/internal/files/walk"
	"sindexer/internal/filter"
	"sindexer/internal/navigate/changes"
	"sindexer/internal/parse/facts"
	"sindexer/internal/render"
	"sindexer/internal/roots"
	"sindexer/internal/search/scan"
)

// MaxDiffBytes is the size of the longest ChangeQuery.Diff.
const MaxDiffBytes = 16 << 20

// ChangeQuery names a change. With neither Base nor Diff it is the working tree against HEAD: staged, unstaged and
// untracked files.
type ChangeQuery struct {
	// Base is a branch, tag or commit. The change is all that the working tree has gained since it and HEAD parted.
	Base string
	// Diff is a unified diff, which may or may not be applied.
	Diff string
	// AsJSON fits the reply to MaxTokens as JSON, and not as its Text.
	AsJSON bool
	render.Paging
}

func (q ChangeQuery) split() (p render.Paging, _ any) { p, q.Paging = q.Paging, p; return p, q }

// review is one call of ReviewChanges.
type review struct {
	*navigation
	reply  Review
	set    *changes.Set
	edits  []changes.Edit
	impact *changes.Impact
	tests  *changes.Tests
}

// ReviewChanges returns the definitions that a change touches, what outside it is affected, and the tests to run.
func ReviewChanges(ctx context.Context, registry *roots.Registry, path string, q ChangeQuery) (reply Review, err error) {
	reply, _, err = ReviewWithSignals(ctx, registry, path, q)
	return reply, err
}

// ReviewWithSignals also returns every test file that bears on the change, for fitting the weights of their signals.
func ReviewWithSignals(ctx context.Context, registry *roots.Registry, path string, q ChangeQuery) (reply Review, tests []*changes.TestFile, err error) {
	switch q.Base = strings.TrimSpace(q.Base); {
	case q.Base != "" && q.Diff != "":
		return reply, nil, errors.New("give base or diff, not both")
	case len(q.Diff) > MaxDiffBytes:
		return reply, nil, fmt.Errorf("the diff is over %d MB; give base instead", MaxDiffBytes>>20)
	}
	err = navigatePage(ctx, registry, path, q, &reply.Page, func(n *navigation, page render.Page) error {
		r := &review{navigation: n, reply: Review{Page: page}}
		folder := &changes.Folder{Snapshot: n.Snapshot, Texts: n.Texts, Prefix: n.Prefix}
		if err := r.collect(folder, q); err != nil {
			return err
		}
		if r.tests = new(changes.Tests); len(r.set.Files) > 0 {
			index, err := n.facts(&r.reply.Page)
			if err != nil {
				return err
			}
			r.edits = r.set.Edits()
			if err := r.readUsesOfData(); err != nil {
				return err
			}
			r.impact = changes.NewImpact(n.ctx, folder, index, r.set)
			r.tests = r.impact.Tests(r.edits, r.engine.HistoryOf(n.ctx, n.Root).Commits)
		}
		r.fill(q.AsJSON)
		reply, tests = r.reply, r.tests.Files
		return nil
	})
	return reply, tests, err
}

func (r *review) openRepository() (*gitobject.Repository, error) {
	var allowed func(string) bool
	if r.engine.Confined() {
		allowed = func(path string) bool { return r.engine.ServedRoot(path) != "" }
	}
	return gitobject.Open(r.Dir, allowed)
}

// collect finds the change. The time limit is for following it, since half a change would be a wrong answer.
func (r *review) collect(folder *changes.Folder, q ChangeQuery) error {
	defer scan.PauseTimeLimit(r.ctx)()
	repository, err := r.openRepository()
	if err == nil {
		defer repository.Close()
		folder.Top = repository.Top
	}
	if q.Diff != "" {
		r.set, err = folder.Patched(r.call, q.Diff)
		r.reply.Against = againstDiff
		return err
	}
	if err != nil {
		return fmt.Errorf("%s: %w; give the change as diff", r.Given, err)
	}
	tree, err := r.baseTree(repository, q.Base)
	if err != nil {
		return err
	}
	if r.set, err = folder.Since(r.call, repository, tree); err != nil {
		return err
	}
	// Git would show these as untracked.
	for _, skip := range r.Root.LeftOut(func(s walk.Skip) bool { return s.Reason == walk.Hidden && strings.HasPrefix(s.Path, r.Prefix) }) {
		r.set.Omit(changes.Hidden, skip.Path)
	}
	return nil
}

// baseTree returns the tree to compare with, and names it in the reply.
func (r *review) baseTree(repository *gitobject.Repository, base string) (gitobject.ID, error) {
	r.reply.Against = "HEAD"
	head, err := repository.Head()
	switch {
	case errors.Is(err, gitobject.ErrNoCommits) && base == "":
		r.reply.Against = "an empty repository"
		return gitobject.ID{}, nil
	case err != nil:
		return gitobject.ID{}, err
	case base == "":
		return head.Tree, nil
	}
	name, end, _ := strings.Cut(strings.Replace(base, "...", "..", 1), "..")
	if last, err := repository.Resolve(cmp.Or(end, "HEAD")); err != nil || last.ID != head.ID {
		return gitobject.ID{}, fmt.Errorf("base %q: a change ends at the working tree; check %q out, or give the diff", base, end)
	}
	commit, err := repository.Resolve(name)
	if errors.Is(err, gitobject.ErrUnknownRevision) { // a fresh clone has a branch of its own for only one of the remote's
		if remote, failure := repository.Resolve("origin/" + name); failure == nil {
			name, commit, err = "origin/"+name, remote, nil
		}
	}
	if err == nil {
		commit, err = repository.MergeBase(r.call, head, commit)
	}
	if errors.Is(err, gitobject.ErrUnrelated) && repository.Shallow() {
		err = fmt.Errorf("%w with HEAD in this shallow clone; fetch more of it, or give the diff", err)
	}
	if err != nil {
		return gitobject.ID{}, fmt.Errorf("base %q: %w", base, err)
	}
	r.reply.Against = fmt.Sprintf("%s at %.7s", render.Name(render.Clip(name, 0, 60)), commit.ID)
	return commit.Tree, nil
}

// readUsesOfData finds the uses of the fields and constants that the change touches, first of those that it takes away.
func (r *review) readUsesOfData() error {
	var names, passedOver []string
	var files []bm25.Address
	room, seen, sought := 8<<20, map[bm25.Address]bool{}, map[string]bool{}
	for _, gone := range []bool{true, false} {
		for i := range r.edits {
			e := &r.edits[i]
			if e.Action == changes.Added || !e.Old.Definition().Kind.IsData() || gone == (e.Action == changes.Changed) || r.ctx.Err() != nil {
				continue
			}
			name, size := e.Old.Source.Name(e.Old.Index), 0
			if sought[name] {
				continue
			}
			sought[name] = true
			holders := slices.DeleteFunc(r.graph.Holders(name), func(at bm25.Address) bool { return seen[at] })
			for _, at := range holders {
				size += int(r.File(at).Size)
			}
			if size > room {
				passedOver = append(passedOver, titleOf(e.Old))
				continue
			}
			names, files, room = append(names, name), append(files, holders...), room-size
			for _, at := range holders {
				seen[at] = true
			}
		}
	}
	if len(passedOver) > 0 {
		r.reply.Warn("too common to find every use here; ask find_references: %s", render.Names(passedOver, r.reply.Paging.LineBytes()))
	}
	return r.readAllFacts(files, names, func(facts.Ref) bool { return true })
}

// explain says what was not looked at.
func (r *review) explain() {
	for _, why := range slices.Sorted(maps.Keys(r.set.Omitted)) {
		names := r.set.Omitted[why]
		for i := range names {
			names[i] = r.Shown(names[i])
		}
		r.reply.Warn("not looked into (%s): %s", why, render.Names(names, r.reply.Paging.LineBytes()))
	}
	if r.set.Withheld > 0 {
		r.reply.Warn("%s that may have changed left out as secret or excluded", render.Count(r.set.Withheld, "file"))
	}
	if r.ctx.Err() != nil {
		r.reply.AtLeast = true
		r.reply.Warn("stopped following references after %v; ask in a smaller folder", r.engine.ScanTime)
	}
	if len(r.edits) > 0 {
		r.reply.Warnings = append(r.reply.Warnings, filter.UnsearchedUnder(r.View, ".", filter.Concern{OnlyCode: true, Large: filter.UnsummarizedLarge})...)
	}
}
