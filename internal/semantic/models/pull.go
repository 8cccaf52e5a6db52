package models

import (
	"context"
	"fmt"
	"os"

	"sindexer/internal/semantic/static"
	"sindexer/storage"
)

// DefaultName is the model to pull when the user names none.
const DefaultName = "minishlab/potion-code-16M-v2"

// Pull downloads a Model2Vec model from Hugging Face, checks it against the hashes that the hub declares, and makes
// it the active one. HF_ENDPOINT names another hub, and HF_TOKEN is sent to the hub if set. progress, which may be
// nil, is called with counts of bytes on the caller's goroutine.
func Pull(ctx context.Context, home, name string, progress func(done, total int64)) error {
	hub, err := newHub(os.Getenv("HF_ENDPOINT"), os.Getenv("HF_TOKEN"))
	if err != nil {
		return err
	}
	content, err := download(ctx, hub, name, progress)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return activate(ctx, home, content)
}

// download compiles a model in memory, so no name from the user or the hub ever becomes a path.
func download(ctx context.Context, hub *hub, name string, progress func(done, total int64)) (storage.Content, error) {
	repository, err := hub.describe(ctx, name)
	if err != nil {
		return nil, err
	}
	files, err := static.FindFiles(func(path string) bool { return repository.file(path) != nil })
	if err != nil {
		return nil, err
	}
	var done, total int64
	for _, path := range []string{files.Config, files.Tokenizer, files.Tensors} {
		total += repository.file(path).Size
	}
	return static.Compile(name, files, func(path string) ([]byte, error) {
		return hub.fetch(ctx, repository, repository.file(path), func(bytes int) {
			if done += int64(bytes); progress != nil {
				progress(done, total)
			}
		})
	})
}
