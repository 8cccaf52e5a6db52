package export

import (
	"archive/zip"
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/klauspost/compress/flate"
)

// Format is the form of an export.
type Format string

// The formats.
const (
	Dir  Format = "dir"
	Zip  Format = "zip"
	JSON Format = "json"
)

// Output is where an export goes.
type Output struct {
	Path   string
	Format Format
	// Overwrite allows replacing a file, or an earlier bundle to which nothing has been added.
	Overwrite bool
}

// Check returns an error if the format is unknown or something is in the way.
func (o Output) Check() error {
	if !slices.Contains([]Format{Dir, Zip, JSON}, o.Format) {
		return fmt.Errorf("unknown format %q; use dir, zip or json", o.Format)
	}
	info, err := os.Lstat(o.Path)
	if errors.Is(err, fs.ErrNotExist) && o.Path != "" {
		return nil
	} else if err != nil {
		return fmt.Errorf("cannot export there: %w", err)
	}
	entries, err := os.ReadDir(o.Path)
	folder := o.Format == Dir && info.IsDir() && err == nil
	switch {
	case folder && len(entries) == 0:
		return nil
	case !o.Overwrite:
		return fmt.Errorf("%s exists; name another place, or ask to overwrite it (--force)", o.Path)
	case folder:
		if err := o.checkBundle(os.DirFS(o.Path)); !errors.Is(err, errNoBundle) {
			return err
		}
	case o.Format != Dir && info.Mode().IsRegular():
		if archive, err := zip.OpenReader(o.Path); err == nil {
			defer archive.Close()
			if err := o.checkBundle(archive); !errors.Is(err, errNoBundle) {
				return err
			}
		}
		return nil
	}
	return fmt.Errorf("%s is not an earlier export in format %s, so it is not overwritten; name another place", o.Path, o.Format)
}

func (o Output) checkBundle(bundle fs.FS) error {
	added, err := addedFile(bundle)
	if added != "" {
		return fmt.Errorf("%s holds %q, which no export wrote, so it is not overwritten; move that out, or name another place", o.Path, added)
	}
	return err
}

// Write exports the files beside the output, and moves the result into place if accept then returns nil.
func (o Output) Write(files iter.Seq[*File], accept func() error) error {
	target, err := filepath.Abs(o.Path)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(target), 0o777)
	}
	if err != nil {
		return err
	}
	work, err := os.MkdirTemp(filepath.Dir(target), ".sindexer-export-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	draft := filepath.Join(work, "new")
	switch o.Format {
	case Dir:
		err = WriteBundle(func(name string, content io.Reader) error {
			return createFile(filepath.Join(draft, name), func(out io.Writer) error { _, err := io.Copy(out, content); return err })
		}, files)
	case Zip:
		err = createFile(draft, func(out io.Writer) error { return writeZip(out, files) })
	default:
		err = createFile(draft, func(out io.Writer) error { return WriteJSON(out, files) })
	}
	if err = errors.Join(err, accept(), o.Check()); err != nil {
		return err
	}
	old := filepath.Join(work, "old")
	if o.Format == Dir { // a folder cannot be renamed over another
		if err := os.Rename(target, old); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if err = os.Rename(draft, target); err != nil {
		_ = os.Rename(old, target) // there may be none
	}
	return err
}

func createFile(path string, fill func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(fill(file), file.Close())
}

func writeZip(out io.Writer, files iter.Seq[*File]) error {
	archive := zip.NewWriter(bufio.NewWriterSize(out, 1<<16))
	compressor, _ := flate.NewWriter(nil, flate.BestSpeed) // the level is valid
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		compressor.Reset(w)
		return compressor, nil
	})
	err := WriteBundle(func(name string, content io.Reader) error {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)})
		if err == nil {
			_, err = io.Copy(entry, content)
		}
		return err
	}, files)
	return errors.Join(err, archive.Close())
}
