package document_test

import (
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"sindexer/internal/parse/document"
	"sindexer/internal/parse/document/documenttest"
)

func TestDOCX(t *testing.T) {
	docx, p := documenttest.DOCX, documenttest.Paragraph
	wide, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + p("", "é"))
	cell := func(text string) string { return "<w:tc>" + p("", text) + "</w:tc>" }
	expect(t, document.DOCX, map[string]outcome{
		"headings": {
			file: docx(p("Heading1", "API"), p("", "# of calls & more"), p("Heading2", "Rate\nlimits"), p("Heading2", " ")),
			text: "# API\n # of calls & more\n\n## Rate limits\n",
		},
		"runs": {
			file: docx(`<w:p><w:pPr><w:tabs><w:tab/></w:tabs><w:pPrChange><w:pStyle w:val="Heading1"/></w:pPrChange></w:pPr>
				<w:r><w:t>re</w:t></w:r><w:ins><w:r><w:t>try</w:t><w:tab/></w:r></w:ins>
				<w:del><w:r><w:delText>old</w:delText></w:r></w:del><w:moveFrom><w:r><w:t>moved</w:t></w:r></w:moveFrom>
				<w:r><w:instrText>PAGE</w:instrText><w:t>a</w:t><w:br/><w:t>b</w:t></w:r></w:p>`),
			text: "retry\ta\nb\n",
		},
		"table": {
			file: docx("<w:tbl><w:tr>", cell("a"), cell("b"), "</w:tr><w:tr>", cell("c"), cell("d"), "</w:tr></w:tbl>"),
			text: "a | b\nc | d\n",
		},
		"styles, notes and another main part": {
			file: documenttest.Zip(map[string]string{
				"_rels/.rels":        `<Relationships><Relationship Type="x/officeDocument" Target="/word/two.xml"/></Relationships>`,
				"word/two.xml":       documenttest.Body(p("Titre2", "Un"), p("Mine", "Deux"), p("Loop", "trois"), p("TOC", "quatre")),
				"word/footnotes.xml": documenttest.Body(p("", "Note")),
				"word/styles.xml": `<w:styles><w:style w:styleId="Titre2"><w:name w:val="heading 2"/></w:style>
					<w:style w:styleId="Mine"><w:basedOn w:val="Titre2"/></w:style>
					<w:style w:styleId="TOC"><w:basedOn w:val="Titre2"/><w:pPr><w:outlineLvl w:val="9"/></w:pPr></w:style>
					<w:style w:styleId="Loop"><w:basedOn w:val="Loop"/></w:style></w:styles>`,
			}),
			text: "## Un\n\n## Deux\ntrois\nquatre\n\n# Footnotes\nNote\n",
		},
		"UTF-16":     {file: documenttest.Zip(map[string]string{"word/document.xml": wide}), text: "é\n"},
		"blank":      {file: docx(), fault: document.ErrNoText},
		"encrypted":  {file: "\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1", fault: document.ErrEncrypted},
		"cut short":  {file: docx(p("", "a"))[:100], fault: document.ErrDamaged},
		"other ZIP":  {file: documenttest.Zip(map[string]string{"a": "b"}), fault: document.ErrDamaged},
		"broken XML": {file: docx(p("", "a"), "<w:p <"), fault: document.ErrDamaged},
	})
}

func TestDOCXCannotExpandWithoutBound(t *testing.T) {
	crowded := map[string]string{}
	for i := range 100 {
		crowded[strings.Repeat("n", 60_000)+strconv.Itoa(i)] = ""
	}
	const entities = `<!DOCTYPE a [<!ENTITY b "xx"><!ENTITY c "&b;&b;">]><w:p><w:r><w:t>&c;</w:t></w:r></w:p>`
	megabyte := "<w:t>" + strings.Repeat("a", 1<<20) + "</w:t>"
	expect(t, document.DOCX, map[string]outcome{
		"entities":       {file: documenttest.DOCX(entities), fault: document.ErrDamaged},
		"long token":     {file: documenttest.DOCX(strings.Repeat(" ", 5<<20)), fault: document.ErrTooLarge},
		"long text":      {file: documenttest.DOCX(strings.Repeat(megabyte, 33)), fault: document.ErrTooLarge},
		"long part":      {file: documenttest.DOCX(strings.Repeat("<a/>", 33<<20)), fault: document.ErrTooLarge},
		"long directory": {file: documenttest.Zip(crowded), fault: document.ErrTooLarge},
	})
}

func TestDOCXWithOtherParts(t *testing.T) {
	p := documenttest.Paragraph
	importing := func(name, content string) string {
		return documenttest.Zip(map[string]string{
			"word/document.xml":            documenttest.Body(p("", "Before"), `<w:altChunk r:id="a"/><w:altChunk r:id="gone"/>`),
			"word/_rels/document.xml.rels": `<Relationships><Relationship Id="a" Type="x/aFChunk" Target="/` + name + `"/></Relationships>`,
			name:                           content,
		})
	}
	const want = "Before\nCafé one\ntwo\n"
	expect(t, document.DOCX, map[string]outcome{
		"html": {file: importing("a.html", "<style>p{}</style><p class=x>Caf&eacute;\n o<b>ne</b><br/>two<!-- <p>no -->"), text: want},
		"text": {file: importing("a.txt", "\uFEFFCafé one\r\ntwo"), text: want},
		"rtf":  {file: importing("a.rtf", `{\rtf1{\fonttbl{\f0 Arial;}}Caf\'e9 {\b on}\u101?\par two}`), text: want},
		"docx": {file: importing("a.docx", documenttest.DOCX(p("", "Café one"), p("", "two"))), text: want},
		"web archive": {text: want, file: importing("a.mht", "Content-Type: multipart/related; boundary=b\r\n\r\n--b\r\n"+
			"Content-Transfer-Encoding: quoted-printable\r\n\r\n<p>Caf=C3=A9 o=\r\nne<p>two\r\n--b--\r\n")},
		"headers and footers": {text: "Body\n\n# Headers\nDraft\n\n# Footers\nAcme\n", file: documenttest.Zip(map[string]string{
			"word/document.xml": documenttest.Body(p("", "Body")), "word/h1.xml": p("", "Draft"), "word/h2.xml": p("", "Draft"), "word/f.xml": p("", "Acme"),
			"word/_rels/document.xml.rels": `<Relationships><Relationship Type="x/footer" Target="f.xml"/>
				<Relationship Type="x/header" Target="h1.xml"/><Relationship Type="x/header" Target="h2.xml"/></Relationships>`,
		})},
	})
}
