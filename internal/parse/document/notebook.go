package document

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"sindexer/internal/parse/symbol"
)

const (
	maxCells     = 50_000
	maxCellBytes = 8 << 20
	// polyglot stands in place of a language where each cell may have its own.
	polyglot = "polyglot"
)

type notebook struct {
	cells    []cell
	metadata struct {
		Kernelspec   struct{ Language string }
		LanguageInfo struct{ Name string } `json:"language_info"`
		Polyglot     struct {
			KernelInfo struct{ DefaultKernelName string }
		} `json:"polyglot_notebook"`
	}
}

type cell struct {
	Type     string `json:"cell_type"`
	Source   cellText
	Input    cellText // the code in version 3 of the format
	Metadata cellMetadata
}

// cellMetadata has the language that Polyglot Notebooks or VS Code give one cell.
type cellMetadata struct{ language string }

func (m *cellMetadata) UnmarshalJSON(data []byte) error {
	var known struct {
		Dotnet   struct{ Language string }   `json:"dotnet_interactive"`
		Polyglot struct{ KernelName string } `json:"polyglot_notebook"`
		VSCode   struct{ LanguageID string }
	}
	_ = json.Unmarshal(data, &known) // fields of other types stay empty
	m.language = cmp.Or(known.Dotnet.Language, known.Polyglot.KernelName, known.VSCode.LanguageID)
	return nil
}

// cellText is stored as one string or as a list of lines.
type cellText string

func (t *cellText) UnmarshalJSON(data []byte) error {
	if len(data) > maxCellBytes {
		return ErrTooLarge
	}
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(t))
	}
	var lines []string
	err := json.Unmarshal(data, &lines)
	*t = cellText(strings.Join(lines, ""))
	return err
}

// Notebook returns the cells of a Jupyter notebook without their outputs. They count from 1, blank ones included.
func Notebook(file File) (text []byte, err error) {
	var n notebook
	decoder := json.NewDecoder(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	if err := n.read(decoder); err != nil && file.Size() > 0 { // editors make a new notebook as an empty file
		return nil, asDamaged(err)
	}
	kernel := languageName(cmp.Or(n.metadata.LanguageInfo.Name, n.metadata.Kernelspec.Language, "python"))
	if kernel == polyglot {
		kernel = languageName(cmp.Or(n.metadata.Polyglot.KernelInfo.DefaultKernelName, n.metadata.Kernelspec.Language, "csharp"))
	}
	for i, c := range n.cells {
		content := string(cmp.Or(c.Source, c.Input))
		if text, err = appendDivision(text, symbol.Cell, i+1, c.language(content, kernel), content); err != nil {
			return nil, err
		}
	}
	return text, nil
}

// read decodes one cell at a time, so that outputs take no more memory than the largest of them.
func (n *notebook) read(d *json.Decoder) error {
	found := false
	readCells := func(key string) error {
		if key != "cells" {
			return d.Decode(new(json.RawMessage))
		}
		found = true
		return each(d, '[', func(string) error {
			if n.cells = append(n.cells, cell{}); len(n.cells) > maxCells {
				return ErrTooLarge
			}
			return d.Decode(&n.cells[len(n.cells)-1])
		})
	}
	err := each(d, '{', func(key string) error {
		switch key {
		case "metadata":
			err := d.Decode(&n.metadata)
			if _, odd := errors.AsType[*json.UnmarshalTypeError](err); odd {
				return nil
			}
			return err
		case "worksheets": // version 3
			return each(d, '[', func(string) error { return each(d, '{', readCells) })
		}
		return readCells(key)
	})
	if err == nil && !found {
		return errors.New("no list of cells")
	}
	return err
}

// each calls read for every value of an array or object, with its key if it has one.
func each(d *json.Decoder, opener json.Delim, read func(key string) error) error {
	if token, err := d.Token(); token != opener {
		return cmp.Or(err, fmt.Errorf("no %v at byte %d", opener, d.InputOffset()))
	}
	for d.More() {
		var key json.Token
		var err error
		if opener == '{' {
			if key, err = d.Token(); err != nil {
				return err
			}
		}
		name, _ := key.(string)
		if err = read(name); err != nil {
			return err
		}
	}
	if token, err := d.Token(); token == nil {
		return cmp.Or(err, io.ErrUnexpectedEOF)
	}
	return nil
}

// language is the kernel's for code, unless the cell names its own or starts with a magic such as %%bash or #!fsharp.
func (c *cell) language(content, kernel string) string {
	switch c.Type {
	case "markdown":
		return "markdown"
	case "code":
		if magic, ok := strings.CutPrefix(content, "%%"); ok {
			switch name := languageName(magic); name {
			case "bash", "sh", "sql", "javascript", "js", "html", "markdown", "ruby", "perl", "r":
				return name
			}
		}
		if magic, ok := strings.CutPrefix(content, "#!"); ok {
			switch name := languageName(magic); name {
			case "csharp", "c#", "fsharp", "f#", "pwsh", "powershell", "sql", "javascript", "js", "html", "markdown", "python", "r":
				return name
			}
		}
		if own := languageName(strings.TrimPrefix(c.Metadata.language, "dotnet-interactive.")); own != "" && own != polyglot {
			return own
		}
		return kernel
	}
	return "text"
}

// languageName returns the first word of a name, in lower case.
func languageName(name string) string {
	const longest = 20
	name = strings.ToLower(name[:min(len(name), longest)])
	return name[:len(name)-len(strings.TrimLeft(name, "abcdefghijklmnopqrstuvwxyz+#"))]
}
