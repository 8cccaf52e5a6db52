package document_test

import (
	"bytes"
	"compress/zlib"
	"context"
	"errors"
	"os/exec"
	"strings"
	"testing"
	"time"

	"sindexer/internal/parse/document"
	"sindexer/internal/parse/document/documenttest"
)

// deflated returns a stream that expands to many copies of a text.
func deflated(text string, copies int) string {
	var packed bytes.Buffer
	w, _ := zlib.NewWriterLevel(&packed, zlib.BestSpeed)
	data := []byte(text)
	for range copies {
		_, _ = w.Write(data)
	}
	_ = w.Close()
	return documenttest.Stream("/Filter/FlateDecode", packed.String())
}

func TestPDF(t *testing.T) {
	read := func(file document.File) ([]byte, error) {
		return document.PDF(t.Context(), file, document.PDFOptions{})
	}
	hash := "<" + strings.Repeat("ab", 32) + ">"
	lock := "/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O" + hash + "/U" + hash + ">>"
	sound := outcome{
		file: documenttest.PDF("one (1)\n[page 7]", "", "three"), text: "[page 1]\none (1)\n [page 7]\n\n[page 3]\nthree\n\n",
	}
	expect(t, read, map[string]outcome{
		"pages": sound,
		"split words": {
			file: documenttest.PDF("a well-\nknown, inter-\nnational fact"),
			text: "[page 1]\na wellknown, international fact\n(split at line ends: well-known, inter-national)\n\n",
		},
		"junk before": {file: "\uFEFF\n" + sound.file, text: sound.text},
		"blank":       {file: documenttest.PDF(""), fault: document.ErrNoText},
		"drawing":     {file: strings.ReplaceAll(documenttest.PDF(""), "/Font", "/None"), fault: document.ErrNoText},
		"encrypted":   {file: documenttest.RawPDF(lock, documenttest.Stream("", "")), fault: document.ErrEncrypted},
		"cut short":   {file: sound.file[:30], fault: document.ErrDamaged},
		"not a PDF":   {file: "version https://git-lfs.github.com/spec/v1\n", fault: document.ErrDamaged},
		"empty":       {fault: document.ErrDamaged},
		"expanding":   {file: documenttest.RawPDF("", deflated(strings.Repeat(" ", 1<<20), 200)), fault: document.ErrTooLarge},
	})
	expect(t, read, map[string]outcome{"after the failures": sound})
}

func TestPDFStopsWithItsContext(t *testing.T) {
	read := func(ctx context.Context, file string) error {
		_, err := document.PDF(ctx, documenttest.File(file), document.PDFOptions{})
		return err
	}
	page := deflated("BT /F 1 Tf (a) Tj ET\n", 50_000)
	long := documenttest.RawPDF("", page, page, page, page, page, page, page, page)
	for range document.MaxPDFs + 1 {
		if err := read(t.Context(), documenttest.PDF("a")); err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(20*time.Millisecond, cancel)
		if err := read(ctx, long); !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v", err)
		}
	}
}

func TestOCR(t *testing.T) {
	if !document.HasOCR() {
		t.Skip("tesseract is not installed")
	}
	// Three letters drawn as bars, so that the page has no text.
	const bars = "100 600 8 50 re 132 600 8 50 re 100 621 40 8 re " +
		"152 600 8 50 re 172 642 40 8 re 188 600 8 50 re f"
	file := documenttest.RawPDF("", documenttest.Stream("", bars))
	text, err := document.PDF(t.Context(), documenttest.File(file), document.PDFOptions{OCR: true})
	if err != nil || string(text) != "[page 1]\nHIT\n\n" {
		t.Errorf("got %q, %v", text, err)
	}

	t.Setenv("PATH", "")
	_, err = document.PDF(t.Context(), documenttest.File(file), document.PDFOptions{OCR: true})
	if !errors.Is(err, exec.ErrNotFound) || errors.Is(err, document.ErrDamaged) {
		t.Errorf("without tesseract: %v", err)
	}
}
