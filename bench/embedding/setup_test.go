package embedding

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"unicode/utf8"

	"sindexer/internal/semantic/models"
	"sindexer/internal/semantic/static"
)

const (
	chunkBytes = 1200
	maxChunks  = 40_000
)

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func variable(tb testing.TB, name string) string {
	if os.Getenv(name) == "" {
		tb.Skip(name + " is not set")
	}
	return os.Getenv(name)
}

// install returns a home in which BENCH_MODEL is active.
func install(tb testing.TB) string {
	home := tb.TempDir()
	check(tb, models.Use(home, variable(tb, "BENCH_MODEL")))
	return home
}

func open(tb testing.TB, home string) *static.Model {
	model, err := new(models.Current).Get(home)
	check(tb, err)
	return model.(*static.Model)
}

// corpusChunks cuts the text files of BENCH_CORPUS at line ends, and starts each part with its path. From a large
// corpus it takes whole files, spread evenly, for roughly so many chunks.
func corpusChunks(tb testing.TB, most int64) (chunks [][]byte) {
	corpus := os.DirFS(variable(tb, "BENCH_CORPUS"))
	var paths []string
	var size int64
	check(tb, fs.WalkDir(corpus, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.Name() == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		info, err := entry.Info()
		if err == nil && info.Mode().IsRegular() && info.Size() <= 1<<20 {
			paths, size = append(paths, path), size+info.Size()
		}
		return err
	}))
	for i := 0; i < len(paths); i += 1 + int(size/(chunkBytes*most)) {
		text, err := fs.ReadFile(corpus, paths[i])
		check(tb, err)
		if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
			continue
		}
		for len(text) > 0 {
			rest, _, _ := bytes.Cut(text[min(chunkBytes, len(text)):], []byte("\n"))
			end := min(chunkBytes+len(rest)+1, len(text))
			chunks, text = append(chunks, slices.Concat([]byte(paths[i]+"\n"), text[:end])), text[end:]
		}
	}
	return chunks
}

// python is a running script.
type python struct {
	commands io.Writer
	answers  *json.Decoder
}

func startPython(tb testing.TB, chunks [][]byte) python {
	return startDriver(tb, chunks, "driver.py", variable(tb, "BENCH_MODEL"))
}

// startDriver runs a script whose last argument is a file with the chunks.
func startDriver(tb testing.TB, chunks [][]byte, arguments ...string) python {
	interpreter, texts := variable(tb, "BENCH_PYTHON"), make([]string, len(chunks))
	for i, chunk := range chunks {
		texts[i] = string(chunk)
	}
	encoded, err := json.Marshal(texts)
	path := filepath.Join(tb.TempDir(), "texts.json")
	check(tb, errors.Join(err, os.WriteFile(path, encoded, 0o600)))
	driver := exec.CommandContext(tb.Context(), interpreter, append(arguments, path)...)
	driver.Stderr = os.Stderr
	in, inErr := driver.StdinPipe()
	out, outErr := driver.StdoutPipe()
	check(tb, errors.Join(inErr, outErr, driver.Start()))
	tb.Cleanup(func() { _ = driver.Wait() }) // the context has killed it
	return python{in, json.NewDecoder(out)}
}

func (p python) send(tb testing.TB, command string) {
	_, err := fmt.Fprintln(p.commands, command)
	check(tb, err)
}
