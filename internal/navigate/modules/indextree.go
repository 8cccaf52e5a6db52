package modules

import (
	"iter"
	"path/filepath"

	"sindexer/internal/index/live"
	"sindexer/internal/parse/lang"
)

// IndexTree returns the files of a whole index as a tree, since a manifest may lie above the folder asked about.
func IndexTree(snapshot *live.Snapshot, texts *live.Texts) Tree { return indexTree{snapshot, texts} }

type knownKey struct{}

// TakeFrom gives a new resolver of a snapshot's tree what an earlier one has left in the snapshot, for itself alone.
func (r *Resolver) TakeFrom(snapshot *live.Snapshot) {
	if known, ok := snapshot.Derived.LoadAndDelete(knownKey{}); ok {
		r.known = known.(map[any]any)
	}
}

// LeaveIn ends the use of a resolver which could read every file that it wanted.
func (r *Resolver) LeaveIn(snapshot *live.Snapshot) {
	const mostAnswers = 1 << 17
	if len(r.known) <= mostAnswers {
		snapshot.Derived.Store(knownKey{}, r.known)
	}
}

type indexTree struct {
	*live.Snapshot
	texts *live.Texts
}

func (t indexTree) Name() string { return filepath.Base(t.Reader.Root) }

func (t indexTree) Hash(file string) (uint64, bool) {
	if at, ok := t.Find(file); ok {
		return t.File(at).Hash, true
	}
	return 0, false
}

func (t indexTree) Read(file string) []byte {
	if at, ok := t.Find(file); ok && t.File(at).Skip == "" {
		return t.texts.Whole(at)
	}
	return nil
}

func (t indexTree) Below(folder string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, file := range t.Set.Below(folder) {
			if !yield(file.Path) {
				return
			}
		}
	}
}

func (t indexTree) Language(file string) *lang.Language {
	if at, ok := t.Find(file); ok {
		return lang.Named(t.File(at).Language)
	}
	return lang.OfPath(file)
}
