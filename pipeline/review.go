package pipeline

import (
	"context"

	"sindexer/internal/navigate"
)

type (
	// ChangeQuery names a change: the working tree against HEAD or a base, or a diff.
	ChangeQuery = navigate.ChangeQuery
	// Review is the answer to a [ChangeQuery].
	Review = navigate.Review
	// ReviewItem is a file or definition that a change touches, or a line outside the change that it affects.
	ReviewItem = navigate.ReviewItem
	// TestToRun is a file of tests that bears on a change.
	TestToRun = navigate.TestToRun
)

// MaxDiffBytes is the size of the longest ChangeQuery.Diff.
const MaxDiffBytes = navigate.MaxDiffBytes

// ReviewChanges returns the definitions that a change adds, changes and removes, the callers, overriders and dangling
// references outside it, and the tests to run. It reads git's files and runs no command.
func (e *Engine) ReviewChanges(ctx context.Context, path string, q ChangeQuery) (Review, error) {
	return brief(navigate.ReviewChanges(ctx, e.registry, path, q))
}
