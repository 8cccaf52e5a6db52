package models

import (
	"errors"
	"io/fs"

	"sindexer/internal/semantic/static"
	"sindexer/internal/semantic/transformer"
	"sindexer/storage"
)

// source is where a model's files come from.
type source struct {
	exists func(path string) bool
	// expect is told of all the files that are needed, as soon as those are known.
	expect func(paths []string)
	read   func(path string) ([]byte, error)
}

type compiled struct {
	content     storage.Content
	transformer bool
}

// compile compiles a model of either kind, and reads no file twice.
func compile(name string, from source) (model compiled, err error) {
	const configPath = "config.json"
	var config []byte
	if from.exists(configPath) {
		if config, err = from.read(configPath); err != nil {
			return model, err
		}
	}
	read := func(path string) ([]byte, error) {
		if path == configPath {
			return config, nil
		}
		return from.read(path)
	}
	if model.transformer = transformer.Describes(config); model.transformer {
		from.expect(transformer.Files(from.exists))
		model.content, err = transformer.Compile(name, from.exists, read)
		return model, err
	}
	files, err := static.FindFiles(from.exists)
	if err != nil {
		return model, errors.New("not a model: it needs config.json, tokenizer.json and model.safetensors")
	}
	paths := []string{files.Config, files.Tokenizer, files.Tensors}
	if config != nil && files.Config != configPath {
		paths = append(paths, configPath)
	}
	from.expect(paths)
	model.content, err = static.Compile(name, files, read)
	return model, err
}

func compileFolder(folder fs.FS, name string) (compiled, error) {
	return compile(name, source{
		exists: func(path string) bool {
			info, err := fs.Stat(folder, path)
			return err == nil && info.Mode().IsRegular()
		},
		expect: func([]string) {},
		read:   func(path string) ([]byte, error) { return fs.ReadFile(folder, path) },
	})
}
