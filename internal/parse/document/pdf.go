package document

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"

	"github.com/klippa-app/go-pdfium"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"sindexer/internal/parse/symbol"
)

// The time that one PDF may take.
const (
	pdfTime = 2 * time.Minute
	ocrTime = 30 * time.Minute
)

// PDFOptions adjust [PDF].
type PDFOptions struct {
	// OCR has tesseract read the pages that have next to no text.
	OCR bool
	// Cache, if set, is the folder where the compiled engine is kept, which spares later processes seconds.
	Cache string
}

// PDF returns the text of each page. Pages count from 1, blank ones included.
func PDF(ctx context.Context, file File, options PDFOptions) (text []byte, err error) {
	if err := precheck(file, options.OCR); err != nil {
		return nil, err
	}
	limit := pdfTime
	if options.OCR {
		limit = ocrTime
	}
	err = sandboxes.run(ctx, options.Cache, limit, func(ctx context.Context, engine pdfium.Pdfium) error {
		r := pdfReader{engine: engine, ocr: options.OCR}
		text, err = r.read(ctx, file)
		return err
	})
	return text, err
}

// precheck rejects a file that plainly is no PDF or has no text, such as a logo, without the cost of starting PDFium.
func precheck(file File, ocr bool) error {
	const headerBytes, smallBytes = 1028, 4 << 20 // the engine looks no further for the header
	start, err := io.ReadAll(io.NewSectionReader(file, 0, smallBytes))
	if err != nil {
		return err
	}
	if !bytes.Contains(start[:min(len(start), headerBytes)], []byte("%PDF")) {
		return fmt.Errorf("%w: no PDF header", ErrDamaged)
	}
	// Text needs a font, and the word /Font is visible unless it is in a compressed object stream or encrypted.
	has := func(word string) bool { return bytes.Contains(start, []byte(word)) }
	if file.Size() <= smallBytes && has("/Page") && has("%%EOF") &&
		!has("/Font") && !has("/ObjStm") && !has("/Encrypt") && !ocr {
		return ErrNoText
	}
	return nil
}

type pdfReader struct {
	engine   pdfium.Pdfium
	document references.FPDF_DOCUMENT
	ocr      bool
}

func (r *pdfReader) read(ctx context.Context, file File) (text []byte, err error) {
	opened, err := r.engine.OpenDocument(&requests.OpenDocument{FileReader: file, FileReaderSize: file.Size()})
	if err != nil {
		return nil, pdfFault(err)
	}
	r.document = opened.Document
	pages, err := r.engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: r.document})
	if err != nil {
		return nil, pdfFault(err)
	}
	ifBlank := ErrNoText
	for i := range pages.PageCount {
		content, err := r.readPage(ctx, requests.Page{ByIndex: &requests.PageByIndex{Document: r.document, Index: i}})
		if errors.Is(err, ErrDamaged) { // the other pages may be sound
			ifBlank = err
			continue
		}
		if err == nil {
			text, err = appendDivision(text, symbol.Page, i+1, "", withHyphenatedForms(content))
		}
		if err != nil {
			return nil, err
		}
	}
	if len(text) == 0 {
		return nil, ifBlank
	}
	return text, nil
}

func (r *pdfReader) readPage(ctx context.Context, page requests.Page) (string, error) {
	const stampBytes = 40 // a scanned page may still have this much text, such as its number
	content, err := r.pageText(page)
	if err != nil {
		return "", pdfFault(err)
	}
	if r.ocr && len(strings.TrimSpace(content)) < stampBytes {
		if seen, err := r.recognize(ctx, page); err != nil || len(seen) > len(content) {
			return seen, err
		}
	}
	return content, nil
}

// withHyphenatedForms lists, after a page's text, the words that the ends of lines have split, with their hyphens. The
// text has them joined, and nothing in a PDF tells "well-known" from "inter-national".
func withHyphenatedForms(content string) string {
	const marks = "\x02\uFFFE" // PDFium's, for such a hyphen
	if !strings.ContainsAny(content, marks) {
		return content
	}
	var forms []string
	hyphens := strings.NewReplacer("\x02", "-", "\uFFFE", "-")
	for word := range strings.FieldsSeq(content) {
		if strings.ContainsAny(word, marks) {
			forms = append(forms, strings.TrimFunc(hyphens.Replace(word), unicode.IsPunct))
		}
	}
	return strings.TrimRightFunc(content, unicode.IsSpace) + "\n(split at line ends: " + strings.Join(forms, ", ") + ")"
}

// pageText fetches a page's text in one call, where the library's GetPageText makes one for each character.
func (r *pdfReader) pageText(page requests.Page) (string, error) {
	loaded, err := r.engine.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
	if err != nil {
		return "", err
	}
	defer func() { _, _ = r.engine.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage}) }()
	length, err := r.engine.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: loaded.TextPage})
	if err != nil || length.Count <= 0 {
		return "", err
	}
	content, err := r.engine.FPDFText_GetText(&requests.FPDFText_GetText{TextPage: loaded.TextPage, Count: length.Count})
	if err != nil {
		return "", err
	}
	return content.Text, nil
}

// pdfFault turns an error of PDFium into one of this package's errors.
func pdfFault(err error) error {
	fault := ErrTooLarge // the engine aborts when its memory runs out
	switch {
	case errors.Is(err, pdfiumerrors.ErrPassword), errors.Is(err, pdfiumerrors.ErrSecurity):
		fault = ErrEncrypted
	case errors.Is(err, pdfiumerrors.ErrFormat), errors.Is(err, pdfiumerrors.ErrPage),
		errors.Is(err, pdfiumerrors.ErrFile), errors.Is(err, pdfiumerrors.ErrUnknown):
		fault = ErrDamaged
	}
	return fmt.Errorf("%w: %w", fault, err)
}
