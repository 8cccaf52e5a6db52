package models

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const (
	// DefaultName is the model to pull when the user names none.
	DefaultName = "ibm-granite/granite-embedding-small-english-r2"
	// defaultRevision is the commit of it that was measured.
	defaultRevision = "2ab6fa8ea2d674564defd37171ae19079b864b33"
)

// Pull downloads a model from Hugging Face, checks it against the hashes that the hub declares, and makes it the
// active one. The name may end in @REVISION. HF_ENDPOINT names another hub, and HF_TOKEN is sent to the hub if set.
// progress, which may be nil, is called with counts of bytes on the caller's goroutine.
func Pull(ctx context.Context, home, name string, progress func(done, total int64)) error {
	if name == DefaultName && builtIn != nil {
		return installBuiltIn(ctx, home)
	}
	hub, err := newHub(os.Getenv("HF_ENDPOINT"), os.Getenv("HF_TOKEN"), filepath.Join(home, "downloads"))
	if err != nil {
		return err
	}
	model, err := download(ctx, hub, name, progress)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	_ = os.RemoveAll(hub.unfinished) // what is left is of models that the user gave up on
	return activate(ctx, home, model)
}

// download compiles a model in memory, so no name from the user or the hub ever becomes a path.
func download(ctx context.Context, hub *hub, name string, progress func(done, total int64)) (compiled, error) {
	name, revision, named := strings.Cut(name, "@")
	if !named {
		if revision = "main"; name == DefaultName {
			revision = defaultRevision
		}
	}
	repository, err := hub.describe(ctx, name, revision)
	if err != nil {
		return compiled{}, err
	}
	var done, total int64
	return compile(name, source{
		exists: func(path string) bool { return repository.file(path) != nil },
		expect: func(paths []string) {
			for _, path := range paths {
				total += repository.file(path).Size
			}
			if progress != nil {
				progress(done, total)
			}
		},
		read: func(path string) ([]byte, error) {
			return hub.fetch(ctx, repository, repository.file(path), func(bytes int) {
				// The configuration comes before it is known what else is needed.
				if done += int64(bytes); progress != nil && total > 0 {
					progress(done, total)
				}
			})
		},
	})
}
