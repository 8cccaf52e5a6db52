package pipeline_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sindexer/internal/parse/document/documenttest"
	"sindexer/pipeline"
)

const pngStart = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"

func notebookOf(source, output string) string {
	return fmt.Sprintf(`{"cells": [{"cell_type": "markdown", "source": "Notes"},
		{"cell_type": "code", "source": %q, "outputs": [{"text": %q}]}]}`, source, output)
}

func TestHitsNameTheirPlaceInADocument(t *testing.T) {
	p, large := documenttest.Paragraph, strings.Repeat("printed ", pipeline.DefaultMaxFileSize/4)
	f := newFixture(t, map[string]string{
		"manual.PDF":         documenttest.PDF("Contents", "The walrus valve opens."),
		"spec.docx":          documenttest.DOCX(p("Heading1", "API"), p("Heading2", "Limits"), p("", "Ten herons a day.")),
		"study.ipynb":        notebookOf("def fit_otter(): pass", large),
		"art/badger-map.png": pngStart + large,
		"guide.md":           "# Guide\n## Setup\nFeed the lemur.\n",
		"app.yaml":           "server:\n  port: 1\n  tls:\n    cert: |\n" + strings.Repeat("      ocelot\n", 200),
	})
	engine := f.open(pipeline.Config{})
	for query, want := range map[string][4]string{
		"walrus":     {"manual.PDF", "page", "page 2", "[page 2]\nThe walrus valve opens."},
		"herons":     {"spec.docx", "section", "API > Limits", "Ten herons a day."},
		"fit_otter":  {"study.ipynb", "cell", "cell 2", "[cell 2: python]\ndef fit_otter(): pass"},
		"badger map": {"art/badger-map.png", "block", "", "[image, 2097168 bytes]"},
		"lemur":      {"guide.md", "section", "Guide > Setup", "Feed the lemur."},
		"ocelot":     {"app.yaml", "key", "server.tls.cert", "ocelot"},
	} {
		hits := f.search(engine, text(query)).Hits
		if len(hits) == 0 || [3]string{hits[0].RelativePath, hits[0].Kind, hits[0].Symbol} != [3]string(want[:3]) ||
			!strings.Contains(hits[0].Content, want[3]) {
			t.Errorf("%s: got %+v", query, hits)
		}
	}
	f.expect(engine, text("printed"))
	f.expect(engine, pipeline.Query{Text: "walrus valve", Mode: "exact"}, "manual.PDF")

	f.write("manual.PDF", documenttest.PDF("The narwhal valve closes."))
	f.expect(engine, text("walrus"))
	f.expect(engine, text("narwhal"), "manual.PDF")
	if drift := f.status(engine).Drift; drift.Stale.Count+drift.Missing.Count > 0 {
		t.Errorf("drift: %+v", drift)
	}
}

func TestFaultyDocumentsAreSkippedWithTheirReason(t *testing.T) {
	f := newFixture(t, map[string]string{
		"a.pdf": "not one", "b.ipynb": `{"cells": [`, "c.docx": "\xD0\xCF\x11\xE0", "d.docx": documenttest.DOCX(),
		"e.docx": documenttest.DOCX(strings.Repeat(" ", 5<<20)), "f.ipynb": "", "cut.json": `{"gannet": [1, "`,
	})
	f.must(os.Truncate(f.path("f.ipynb"), 65<<20))
	engine := f.open(pipeline.Config{})
	f.expect(engine, text("gannet"), "cut.json")
	skipped := f.status(engine).Skipped
	for reason, want := range map[string][]string{
		"damaged": {"a.pdf"}, "encrypted": {"c.docx"}, "no_text": {"d.docx"},
		"too_complex": {"e.docx"}, "too_large": {"f.ipynb"},
	} {
		if !slices.Equal(skipped[reason].Paths, want) {
			t.Errorf("%s: got %+v", reason, skipped)
		}
	}
	if _, err := os.Stat(filepath.Join(f.home, "pdf-engine")); err == nil {
		t.Error("the PDF engine was started")
	}
}

func TestKeysInDocumentsAreRedacted(t *testing.T) {
	body := strings.Repeat("MIIEvQIB", 8)
	key := "-----BEGIN " + "PRIVATE KEY-----\n" + body + "\n" + body + "\n-----END PRIVATE KEY-----"
	f := newFixture(t, map[string]string{
		"a.docx":  documenttest.DOCX(documenttest.Paragraph("", "The heron signs with\n"+key)),
		"b.ipynb": notebookOf("heron = '''"+key+"'''", ""),
		"c.png":   key,
	})
	engine := f.open(pipeline.Config{})
	f.expect(engine, pipeline.Query{Text: "MIIEvQIB", Mode: "exact"})
	f.expect(engine, pipeline.Query{Text: "END PRIVATE", Mode: "exact"}, "a.docx", "b.ipynb")
	if secret := f.status(engine).Skipped["secret"].Paths; !slices.Equal(secret, []string{"c.png"}) {
		t.Errorf("secret files: %q", secret)
	}
}

func TestExtractedTextSurvivesMerges(t *testing.T) {
	f := newFixture(t, map[string]string{"a.ipynb": notebookOf("otter = 1", ""), "b.docx": "damaged"})
	engine := f.open(pipeline.Config{})
	for i := range 8 {
		f.write(fmt.Sprintf("f%d.go", i), goFile("work"))
		f.index(engine, pipeline.IndexOptions{})
	}
	f.expectFresh(engine, text("otter"))
	if skipped := f.status(engine).Skipped; skipped["damaged"].Count != 1 {
		t.Errorf("skipped: %+v", skipped)
	}
}

func TestOCRWithoutItsProgramIsExplained(t *testing.T) {
	t.Setenv("PATH", "")
	config, err := pipeline.ConfigFromEnv(func(name string) string { return map[string]string{"SINDEXER_OCR": "1"}[name] })
	if err != nil || config.Settings.OCR || len(config.Notices) != 1 || !strings.Contains(config.Notices[0], "tesseract") {
		t.Errorf("got %+v, %v", config, err)
	}
}
