package pipeline

import (
	"context"

	"sindexer/internal/admin"
	"sindexer/internal/render"
)

type (
	// IndexOptions adjust [Engine.Index].
	IndexOptions = admin.IndexOptions
	// Progress is how far a run of indexing has come.
	Progress = admin.Progress
	// IndexResult is the outcome of [Engine.Index]. The counts cover this run only.
	IndexResult = admin.IndexResult

	// StatusOptions adjust [Engine.Status].
	StatusOptions = admin.StatusOptions
	// Status describes the index that answers for a folder.
	Status = admin.Status
	// State is the condition of an index.
	State = admin.State
	// SemanticStatus describes an index's model and vectors.
	SemanticStatus = admin.SemanticStatus
	// Drift is how the stored index differs from the files as they are now.
	Drift = admin.Drift
	// Paths is a count of files, and the first of them in order.
	Paths = admin.Paths

	// Collection describes one stored index, or a Milvus collection of vectors, which has no Root.
	Collection = admin.Collection

	// Check is one finding of [Engine.Diagnose].
	Check = admin.Check
	// Verdict is the outcome of a [Check].
	Verdict = admin.Verdict
)

// The states of an index.
const (
	Idle      = admin.Idle // never indexed, or stopped before it was complete
	Indexing  = admin.Indexing
	Completed = admin.Completed
	Failed    = admin.Failed
)

// The verdicts of a check.
const (
	CheckOK      = admin.CheckOK
	CheckWarning = admin.CheckWarning // sindexer works, but not as well as it could
	CheckFailed  = admin.CheckFailed
)

// Index builds or updates the index of exactly that folder, stores it, and gives it the settings that the engine has.
// It is the one call that lets the folder's text, or that of the files named, go to the engine's outside services.
// Searching does not need it.
func (e *Engine) Index(ctx context.Context, path string, options IndexOptions) (IndexResult, error) {
	return brief(admin.Index(ctx, e.registry, path, options))
}

// Cancel stops this engine's indexing for a folder, keeping what is done, and reports whether there was any.
func (e *Engine) Cancel(path string) (stopped bool, err error) {
	return brief(admin.Cancel(e.registry, path))
}

// Status describes the index that answers for a folder. It changes nothing.
func (e *Engine) Status(ctx context.Context, path string, options StatusOptions) (Status, error) {
	return brief(admin.StatusOf(ctx, e.registry, path, options))
}

// Clear deletes the index and the vectors of exactly that folder, which need not exist any more, and withdraws the
// consent to send its text anywhere. A Milvus collection that other checkouts share stays.
// It returns an error if the index of a folder above goes on sending that text.
func (e *Engine) Clear(ctx context.Context, path string) error {
	return render.Brief(admin.Clear(ctx, e.registry, path))
}

// Collections lists the stored indexes by name, and then this program's collections on the engine's Milvus server.
func (e *Engine) Collections(ctx context.Context) ([]Collection, error) {
	return brief(admin.Collections(ctx, e.registry))
}

// Collection describes the collection of that name. The name is only ever compared, never used as a path.
func (e *Engine) Collection(ctx context.Context, name string) (collection Collection, found bool, err error) {
	collection, found, err = admin.CollectionNamed(ctx, e.registry, name)
	return collection, found, render.Brief(err)
}

// Drop deletes the collection of that name: a stored index as [Engine.Clear] does, or a Milvus collection,
// even one that other checkouts use.
func (e *Engine) Drop(ctx context.Context, name string) (found bool, err error) {
	return brief(admin.Drop(ctx, e.registry, name))
}

// Diagnose checks the cache folder, every page of every stored index, the watching of each root, the local model and
// the engine's services. It repairs nothing, and sends a service no text but a fixed phrase.
func (e *Engine) Diagnose(ctx context.Context) []Check { return admin.Diagnose(ctx, e.registry) }

// NewCheck returns a check that passed with a detail, or if there is a fault, one that failed with a fix.
func NewCheck(name, detail string, fault error, fix string) Check {
	return admin.NewCheck(name, detail, fault, fix)
}
