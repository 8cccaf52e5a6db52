package storage

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// A record is a small file that is replaced as a whole: a line with its revision, a line with the CRC-32C of the
// rest in hexadecimal, and a value in JSON.

// Revision tells one writing of a record from every other. It is empty for a record that does not exist.
type Revision string

// Record names one of a store's records.
type Record string

// The records of a store.
const (
	// Manifest says which files make up the index. Replacing it is the one commit point.
	Manifest Record = "manifest"
	// Identity says what is indexed, and how. It changes seldom, and outlives a damaged manifest.
	Identity Record = "identity"
)

// Revision returns the record's current revision, without reading the rest of it.
func (s *Store) Revision(record Record) Revision {
	// This runs on every query. The flag saves the four system calls with which os would set it and clear it again.
	file, err := os.OpenFile(filepath.Join(s.dir, string(record)), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return ""
	}
	defer file.Close()
	var start [nameBytes]byte
	n, _ := io.ReadFull(file, start[:])
	return Revision(start[:n])
}

// Read decodes a record into value. The revision is returned even if the record is damaged.
func (s *Store) Read(record Record, value any) (Revision, error) {
	path := filepath.Join(s.dir, string(record))
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	revision := Revision(data[:min(len(data), nameBytes)])
	sum, body, _ := bytes.Cut(data[min(len(data), nameBytes+1):], []byte("\n"))
	if string(sum) != fmt.Sprintf("%08x", checksum(body)) || json.Unmarshal(body, value) != nil {
		return revision, fmt.Errorf("%w: %s", ErrDamaged, path)
	}
	return revision, nil
}

// Write replaces a record atomically; flush makes it outlast a power failure too. The caller holds the lock.
func (s *Store) Write(record Record, value any, flush bool) (Revision, error) {
	body, err := json.Marshal(value)
	if err != nil {
		return "", err
	}
	revision := freshName()
	temporary := filepath.Join(s.dir, revision+temporarySuffix)
	err = create(temporary, flush, func(file io.Writer) error {
		_, err := fmt.Fprintf(file, "%s\n%08x\n%s", revision, checksum(body), body)
		return err
	})
	if err != nil {
		return "", err
	}
	// Windows refuses to replace a file during the moment that another process reads it.
	for pause := time.Millisecond; ; pause *= 2 {
		if err = os.Rename(temporary, filepath.Join(s.dir, string(record))); err == nil {
			return Revision(revision), nil
		}
		if !os.IsPermission(err) || pause > 200*time.Millisecond {
			return "", err
		}
		time.Sleep(pause)
	}
}
