package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"path"
	"time"
)

// file is a package or a member of one.
type file struct {
	name string
	mode fs.FileMode
	data []byte
}

// stamp is the time of every member, which makes the bytes reproducible.
var stamp = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// under returns files as members of a folder.
func under(folder string, files ...file) (moved []file) {
	for _, f := range files {
		moved = append(moved, file{path.Join(folder, f.name), f.mode, f.data})
	}
	return moved
}

func packTar(name string, members []file) (packed file, err error) {
	var buffer bytes.Buffer
	compressor := gzip.NewWriter(&buffer)
	archive := tar.NewWriter(compressor)
	for _, f := range members {
		headerErr := archive.WriteHeader(&tar.Header{Name: f.name, Mode: int64(f.mode), Size: int64(len(f.data)), ModTime: stamp})
		_, writeErr := archive.Write(f.data)
		err = errors.Join(err, headerErr, writeErr)
	}
	err = errors.Join(err, archive.Close(), compressor.Close())
	return file{name, 0o644, buffer.Bytes()}, err
}

func packZip(name string, members []file) (file, error) {
	var buffer bytes.Buffer
	archive := zip.NewWriter(&buffer)
	for _, f := range members {
		header := &zip.FileHeader{Name: f.name, Method: zip.Deflate, Modified: stamp}
		header.SetMode(f.mode)
		w, err := archive.CreateHeader(header)
		if err == nil {
			_, err = w.Write(f.data)
		}
		if err != nil {
			return file{}, err
		}
	}
	err := archive.Close()
	return file{name, 0o644, buffer.Bytes()}, err
}
