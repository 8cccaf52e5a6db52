package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing/fstest"
	"time"
)

// file is a member of an archive.
type file struct {
	name string
	mode fs.FileMode
	data []byte
}

// writeArchive packs files in a folder called name, and writes beside the archive a checksum for 'sha256sum -c'.
func writeArchive(out, name string, asZip bool, files []file) (path string, err error) {
	// One fixed time, no owner and sorted names make the bytes reproducible.
	stamp, tree := time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC), fstest.MapFS{}
	for _, f := range files {
		member := name + "/" + f.name
		tree[member] = &fstest.MapFile{Data: f.data, Mode: f.mode, ModTime: stamp}
		for dir := filepath.Dir(member); dir != "."; dir = filepath.Dir(dir) {
			tree[filepath.ToSlash(dir)] = &fstest.MapFile{Mode: fs.ModeDir | 0o755, ModTime: stamp}
		}
	}
	pack, suffix := packTar, ".tar.gz"
	if asZip {
		pack, suffix = packZip, ".zip"
	}
	var archive bytes.Buffer
	if err := errors.Join(pack(&archive, tree), os.MkdirAll(out, 0o755)); err != nil {
		return "", err
	}
	path = filepath.Join(out, name+suffix)
	checksum := fmt.Appendf(nil, "%x  %s\n", sha256.Sum256(archive.Bytes()), name+suffix)
	return path, errors.Join(os.WriteFile(path, archive.Bytes(), 0o644), os.WriteFile(path+".sha256", checksum, 0o644))
}

func packTar(w io.Writer, tree fs.FS) error {
	compressor := gzip.NewWriter(w)
	archive := tar.NewWriter(compressor)
	return errors.Join(archive.AddFS(tree), archive.Close(), compressor.Close())
}

func packZip(w io.Writer, tree fs.FS) error {
	archive := zip.NewWriter(w)
	return errors.Join(archive.AddFS(tree), archive.Close())
}
