package fuzz

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"sindexer/internal/parse"
	"sindexer/internal/parse/document"
	"sindexer/internal/parse/document/documenttest"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/outline"
	"sindexer/internal/parse/symbol"
)

// FuzzFormats calls the readers of data and markup themselves, since Parse would hide a panic.
func FuzzFormats(f *testing.F) {
	f.Add("// a\n{\"b\": [1, {c: 'd'}, [], \"\\\"\"], /* e */ \"\": {},}\n{}", uint8(9))
	f.Add("# a\nb: &c\n- - d: |\n     e\n  - {f: [1, 2]}\n---\n'g': !h\n  i\n{{ j }}\n", uint8(5))
	f.Add("a = \"\"\"b\"\"\"\n[[c]]\n[c.'d']\ne = [{f = 1}, 2] # g\n[[c]]\n", uint8(20))
	f.Add("<!-- a --><b id='c'><d/><d><![CDATA[<]]></d><h1>é<i>f</i></h1></b>", uint8(12))
	f.Add("---\na\n---\n<B c={d}/><script lang=ts>e</script><style>\n.f {\n}\n</style>", uint8(0))
	f.Add("[cell 1: css]\na {\n}\n[cell 2]\n[page 3]\n# b", uint8(0))
	var finder, inner outline.Finder
	var table, part symbol.Table
	finder.References = true
	finder.Embedded = func(_ string, text []byte, _ uint32) *symbol.Table {
		inner.Find(lang.Named("css").Reader(), text, &part)
		return &part
	}
	f.Fuzz(func(t *testing.T, source string, chunkBytes uint8) {
		text := []byte(source)
		for language := range strings.FieldsSeq("json yaml toml xml html vue astro notebook pdf docx") {
			finder.ChunkBytes = int(chunkBytes)
			finder.Find(lang.Named(language).Reader(), text, &table)
			if err := table.Check(text); err != nil {
				t.Fatalf("%s: %v", language, err)
			}
			for i := range table.Definitions {
				(&parse.File{Table: table}).AppendLabel(nil, text, int32(i))
			}
		}
	})
}

// checkExtracted requires text or a fault of the file's own, since any other error has the file read again and again.
func checkExtracted(t *testing.T, text []byte, err error) {
	t.Helper()
	if err != nil && !errors.Is(err, document.ErrDamaged) && !errors.Is(err, document.ErrEncrypted) &&
		!errors.Is(err, document.ErrTooLarge) && !errors.Is(err, document.ErrNoText) {
		t.Fatalf("unexplained failure: %v", err)
	}
	if bytes.ContainsAny(text, "\x00\r") {
		t.Fatalf("control characters in %q", text)
	}
}

func FuzzNotebook(f *testing.F) {
	f.Add(`{"cells": [{"cell_type": "code", "source": ["%%sh\n", "[cell 2]"]}], "metadata": {"language_info": {"name": "R"}}}`)
	f.Add(`{"worksheets": [{"cells": [{"input": "a"}, null]}]}`)
	f.Fuzz(func(t *testing.T, file string) {
		text, err := document.Notebook(documenttest.File(file))
		checkExtracted(t, text, err)
	})
}

// FuzzDOCX varies the XML, which changes to an archive would seldom reach, and the archive too.
func FuzzDOCX(f *testing.F) {
	body := "<w:tr><w:tc>" + documenttest.Paragraph("A", "b") + "</w:tc></w:tr>" + documenttest.Paragraph("A", "c")
	f.Add(body, `<style styleId="A"><basedOn val="Heading2"/><outlineLvl val="1"/></style>`)
	f.Add(documenttest.DOCX(body), "")
	f.Fuzz(func(t *testing.T, body, styles string) {
		for _, file := range []string{body, documenttest.Zip(map[string]string{"word/document.xml": body, "word/styles.xml": styles})} {
			text, err := document.DOCX(documenttest.File(file))
			checkExtracted(t, text, err)
		}
	})
}
