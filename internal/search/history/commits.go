package history

// Commits yields the paths of each commit, the latest first, in a slice that it reuses. A nil log has none.
func (l *Log) Commits(yield func(paths []string) bool) {
	if l == nil {
		return
	}
	var paths []string
	for _, e := range l.commits {
		paths = paths[:0]
		for _, file := range e.files {
			paths = append(paths, l.paths[file])
		}
		if !yield(paths) {
			return
		}
	}
}
