// Package export writes a repository's chunks for an agent that has no server. The same files give the same bytes.
package export

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"iter"
)

// formatName marks what this package writes, and changes if a reader of the old form would be misled.
const formatName = "sindexer-export/1"

// File is a file to export.
type File struct {
	Path     string   `json:"path"`
	Language string   `json:"language"`
	Chunks   []Chunk  `json:"chunks"`
	Symbols  []Symbol `json:"symbols,omitempty"`
	// Image is where a bundle has its copy of an image.
	Image string `json:"image,omitempty"`
	// OpenImage is set for an image.
	OpenImage func() (io.ReadCloser, error) `json:"-"`
}

// Chunk is a chunk to export.
type Chunk struct {
	// Ref numbers the chunks of a bundle from 1. It is shorter than the ID, which keeps the outline small.
	Ref       int    `json:"ref,omitempty"`
	ID        string `json:"id"`
	StartLine int    `json:"start_line"`
	EndLine   int    `json:"end_line"`
	Kind      string `json:"kind"`
	Symbol    string `json:"symbol"`
	Content   string `json:"content,omitempty"`
}

// Symbol is a definition.
type Symbol struct {
	Name      string   `json:"name"`
	Kind      string   `json:"kind"`
	Scope     string   `json:"scope,omitempty"`
	StartLine int      `json:"start_line"`
	EndLine   int      `json:"end_line"`
	Signature string   `json:"signature,omitempty"`
	Doc       string   `json:"doc,omitempty"`
	Tags      []string `json:"tags,omitempty"`
}

// WriteJSON writes the files, with their chunks and symbols, as one JSON object.
func WriteJSON(out io.Writer, files iter.Seq[*File]) error {
	list := newFileList(out)
	for file := range files {
		if err := list.add(file); err != nil {
			return err
		}
	}
	return list.end()
}

// fileList streams a JSON object whose "files" has one file on each line.
type fileList struct {
	out       *bufio.Writer
	encoder   *json.Encoder
	separator string
}

func newFileList(out io.Writer) *fileList {
	l := &fileList{out: bufio.NewWriter(out)}
	l.encoder = json.NewEncoder(l.out)
	l.encoder.SetEscapeHTML(false)
	fmt.Fprintf(l.out, "{\"format\":%q,\"files\":[\n", formatName)
	return l
}

func (l *fileList) add(file *File) error {
	fmt.Fprint(l.out, l.separator)
	l.separator = ","
	return l.encoder.Encode(file)
}

func (l *fileList) end() error {
	fmt.Fprintln(l.out, "]}")
	return l.out.Flush()
}
