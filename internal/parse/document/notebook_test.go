package document_test

import (
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"sindexer/internal/parse/document"
	"sindexer/internal/parse/document/documenttest"
	"sindexer/internal/parse/symbol"
)

// outcome is what a reader is to make of a file.
type outcome struct {
	file, text string
	fault      error
}

func expect(t *testing.T, read func(document.File) ([]byte, error), outcomes map[string]outcome) {
	t.Helper()
	for name, want := range outcomes {
		text, err := read(documenttest.File(want.file))
		if !errors.Is(err, want.fault) || string(text) != want.text {
			t.Errorf("%s: got %.300q, %v; want %q, %v", name, text, err, want.text, want.fault)
		}
	}
}

func TestNotebook(t *testing.T) {
	const notebook = `{"cells": [
		{"cell_type": "markdown", "source": ["# Größe\r\n", "[cell 9]"]},
		{"cell_type": "code", "source": " "},
		{"cell_type": "code", "source": "f <- 1", "outputs": [{"text": ["printed"]}]},
		{"cell_type": "code", "source": ["%%bash\n", "ls"]},
		{"cell_type": "raw", "source": "as is"}
	], "metadata": {"kernelspec": {"language": "R"}}}`
	const text = "[cell 1: markdown]\n# Größe\n [cell 9]\n\n[cell 3: r]\nf <- 1\n\n[cell 4: bash]\n%%bash\nls\n\n" +
		"[cell 5: text]\nas is\n\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(notebook)
	expect(t, document.Notebook, map[string]outcome{
		"plain":           {file: notebook, text: text},
		"byte order mark": {file: "\uFEFF" + notebook, text: text},
		"UTF-16":          {file: utf16, text: text},
		"version 3": {
			file: `{"metadata": {"kernelspec": 3}, "worksheets": [{"cells": [{"cell_type": "code", "input": ["a = 1"]}]}]}`,
			text: "[cell 1: python]\na = 1\n\n",
		},
		"new":        {},
		"cut short":  {file: notebook[:len(notebook)-1], fault: document.ErrDamaged},
		"other JSON": {file: `{"a": 1}`, fault: document.ErrDamaged},
		"conflict":   {file: "{\n<<<<<<< HEAD\n", fault: document.ErrDamaged},
		"endless":    {file: `{"cells": [` + strings.Repeat("{},", 60_000) + `{}]}`, fault: document.ErrTooLarge},
	})
}

func TestPolyglotNotebook(t *testing.T) {
	code := func(metadata, source string) string {
		return `{"cell_type":"code","metadata":` + metadata + `,"source":"` + source + `"}`
	}
	cells := []string{
		code(`[]`, "a"), code(`{"polyglot_notebook":{"kernelName":"fsharp"}}`, "b"), code(`{}`, "#!pwsh"),
		code(`{"vscode":{"languageId":"polyglot-notebook"}}`, "d"),
	}
	text, err := document.Notebook(documenttest.File(`{"cells":[` + strings.Join(cells, ",") +
		`],"metadata":{"kernelspec":{"language":"C#"},"language_info":{"name":"polyglot-notebook"}}}`))
	var want []byte
	for i, cell := range [][2]string{{"c#", "a"}, {"fsharp", "b"}, {"pwsh", "#!pwsh"}, {"c#", "d"}} {
		want = append(symbol.AppendMarker(want, symbol.Cell, i+1, cell[0]), cell[1]+"\n\n"...)
	}
	if err != nil || string(text) != string(want) {
		t.Errorf("got %q, %v", text, err)
	}
}
