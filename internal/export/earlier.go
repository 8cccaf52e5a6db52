package export

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
)

var errNoBundle = errors.New("not a bundle")

// addedFile returns a file of a bundle that its export did not write, or "".
func addedFile(bundle fs.FS) (added string, err error) {
	written, err := writtenFiles(bundle)
	if err != nil {
		return "", errNoBundle
	}
	err = fs.WalkDir(bundle, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !written[name] {
			added = name
			return fs.SkipAll
		}
		return err
	})
	return added, err
}

// writtenFiles goes by a bundle's manifest, since a name such as images/2.png could be anybody's.
func writtenFiles(bundle fs.FS) (map[string]bool, error) {
	file, err := bundle.Open(manifestName)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// The manifest is read a file at a time, as it was written.
	decoder := json.NewDecoder(file)
	for _, want := range []json.Token{json.Delim('{'), "format", formatName, "files", json.Delim('[')} {
		if token, _ := decoder.Token(); token != want {
			return nil, errNoBundle
		}
	}
	written := map[string]bool{outlineName: true, tableName: true, manifestName: true}
	for decoder.More() {
		var listed File
		if err := decoder.Decode(&listed); err != nil {
			return nil, err
		}
		written[listed.Image] = true
		for _, chunk := range listed.Chunks {
			written[pageName(chunk.Ref)] = true
		}
	}
	return written, nil
}

func pageName(ref int) string { return fmt.Sprintf("chunks/%d.md", ref) }
