// Package models keeps the user's local embedding model, which all of the user's processes share.
//
// The folder "models" in sindexer's home is a [storage.Store] whose manifest names one compiled model, or none.
// Replacing the manifest is the only step that another process can see, so a change that fails or is killed changes
// nothing.
package models

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"sindexer/storage"
)

type manifest struct {
	// File is empty when no model is active.
	File string
	// Transformer says that the file is of package transformer, not of package static.
	Transformer bool `json:",omitempty"`
}

func folderIn(home string) string { return filepath.Join(home, "models") }

// Use makes a copy of the model in a folder the active one. Later changes in the folder have no effect.
func Use(home, dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a folder", dir)
	}
	model, err := compileFolder(os.DirFS(dir), filepath.Base(dir))
	if err != nil {
		return fmt.Errorf("%s: %w", dir, err)
	}
	return activate(context.Background(), home, model)
}

// Off removes the active model, if there is one.
func Off(home string) error {
	if _, err := os.Stat(folderIn(home)); errors.Is(err, fs.ErrNotExist) && builtIn == nil {
		return nil
	}
	return activate(context.Background(), home, compiled{})
}

// activate replaces the active model with a compiled one, or with none if that is empty.
func activate(ctx context.Context, home string, model compiled) error {
	store := storage.NewStore(folderIn(home))
	lock, err := store.Lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Unlock()
	next := manifest{Transformer: model.transformer}
	if model.content != nil {
		// Unlike an index, a model cannot be made again after a power failure, so it is flushed.
		file, err := store.WriteFile(model.content, true)
		if err != nil {
			return err
		}
		next.File = file.Name()
		file.Release()
	}
	if _, err := store.Write(storage.Manifest, next, true); err != nil {
		return err
	}
	store.Sweep([]string{next.File})
	return nil
}
