// Package documenttest builds small documents for tests.
package documenttest

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"sindexer/internal/parse/document"
)

// File returns content as the readers of package document take it.
func File(content string) document.File {
	return io.NewSectionReader(strings.NewReader(content), 0, int64(len(content)))
}

// PDF returns a PDF with a page for each text, which must be ASCII.
func PDF(pages ...string) string {
	streams := make([]string, len(pages))
	for i, page := range pages {
		escaped := strings.NewReplacer(`\`, `\\`, "(", `\(`, ")", `\)`, "\n", ") ' (").Replace(page)
		streams[i] = Stream("", "BT /F 12 Tf 16 TL 40 750 Td ("+escaped+") ' ET")
	}
	return RawPDF("", streams...)
}

// Stream returns a stream object with further entries in its dictionary.
func Stream(entries, data string) string {
	return fmt.Sprintf("<</Length %d%s>>\nstream\n%s\nendstream", len(data), entries, data)
}

// RawPDF returns a PDF with further entries in its trailer and a page for each stream. The font /F is Helvetica.
func RawPDF(trailer string, streams ...string) string {
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"}
	var kids strings.Builder
	for _, stream := range streams {
		fmt.Fprintf(&kids, "%d 0 R ", len(objects)+1)
		const page = "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>"
		objects = append(objects, fmt.Sprintf(page, len(objects)+2), stream)
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(streams), &kids)

	file := []byte("%PDF-1.4\n")
	table := fmt.Appendf(nil, "xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		table = fmt.Appendf(table, "%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%s%strailer\n<</Size %d/Root 1 0 R%s>>\nstartxref\n%d\n%%%%EOF\n",
		file, table, len(objects)+1, trailer, len(file))
}

// Paragraph returns the XML of a paragraph in a style, such as Heading1.
func Paragraph(style, text string) string {
	var escaped bytes.Buffer
	_ = xml.EscapeText(&escaped, []byte(text)) // a buffer does not fail
	return fmt.Sprintf(`<w:p><w:pPr><w:pStyle w:val="%s"/></w:pPr><w:r><w:t>%s</w:t></w:r></w:p>`, style, &escaped)
}

// Body returns the main part of a Word document.
func Body(paragraphs ...string) string {
	return `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>` +
		strings.Join(paragraphs, "") + "</w:body></w:document>"
}

// DOCX returns a Word document that has only its main part.
func DOCX(paragraphs ...string) string {
	return Zip(map[string]string{"word/document.xml": Body(paragraphs...)})
}

// Zip returns an archive of files.
func Zip(files map[string]string) string {
	var buffer bytes.Buffer // writing to it does not fail
	archive := zip.NewWriter(&buffer)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file, _ := archive.Create(name)
		_, _ = io.WriteString(file, files[name])
	}
	_ = archive.Close()
	return buffer.String()
}
