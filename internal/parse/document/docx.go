package document

import (
	"bytes"
	"encoding/xml"
	"errors"
	"path"
	"strconv"
	"strings"
)

const (
	maxHeadingLevel = 6
	// compoundSignature starts the container in which Office keeps an encrypted document.
	compoundSignature = "\xD0\xCF\x11\xE0"
)

// DOCX returns the text of a Word document with its tracked changes accepted. Each paragraph and table row is a line,
// and a heading starts with a # for each level.
func DOCX(file File) ([]byte, error) {
	if StartsWith(file, compoundSignature) {
		return nil, ErrEncrypted
	}
	text, err := readDOCX(file, new(uint64(maxPackageBytes)), 0)
	if err == nil && len(text) == 0 {
		return nil, ErrNoText
	}
	return text, asDamaged(err)
}

func readDOCX(file File, left *uint64, depth int) ([]byte, error) {
	archive, err := openPackage(file, left)
	if err != nil {
		return nil, err
	}
	main, err := archive.mainPart()
	if err != nil {
		return nil, err
	}
	links, err := archive.linksOf(main)
	if err != nil {
		return nil, err
	}
	w := wordReader{styles: map[string]style{}, archive: archive, imports: map[string]string{}, depth: depth}
	for _, l := range links {
		w.imports[l.id] = l.part
	}
	if err := archive.readPart(path.Join(path.Dir(main), "styles.xml"), w.readStyle); err != nil && !errors.Is(err, errNoPart) {
		return nil, err
	}
	if err := archive.readPart(main, w.readText); err != nil {
		return nil, err
	}
	for _, notes := range []string{"Footnotes", "Endnotes"} {
		w.pendingHeading = notes
		err := archive.readPart(path.Join(path.Dir(main), notes+".xml"), w.readText)
		if err != nil && !errors.Is(err, errNoPart) {
			return nil, err
		}
	}
	for _, sort := range []string{"Header", "Footer"} {
		w.pendingHeading, w.seen = sort+"s", map[string]bool{} // the sections of a document mostly repeat theirs
		for _, l := range links {
			if !strings.EqualFold(l.sort, sort) {
				continue
			}
			if err := archive.readPart(l.part, w.readText); err != nil && !errors.Is(err, errNoPart) {
				return nil, err
			}
		}
	}
	return w.text, nil
}

// style is a paragraph style. Its level is 0 if it does not say whether it is a heading.
type style struct {
	level   int
	basedOn string
}

type wordReader struct {
	archive officePackage
	// imports has the parts that the body may take in, by id, and depth counts the documents around this one.
	imports map[string]string
	depth   int
	// seen, if set, has the lines that are not to be added again.
	seen map[string]bool

	styles  map[string]style
	styleID string // the style being read

	text []byte
	// pendingHeading goes before the next line, if there is one.
	pendingHeading string
	line           []byte
	level          int
	// These count the open elements of each sort.
	skipped, runs, cells int
	inText               bool
}

func (w *wordReader) readStyle(token xml.Token) error {
	const maxStyles = 10_000
	e, ok := token.(xml.StartElement)
	if !ok || len(w.styles) > maxStyles {
		return nil
	}
	s := w.styles[w.styleID]
	switch value := attribute(e, "val"); e.Name.Local {
	case "style":
		w.styleID = attribute(e, "styleId")
		return nil
	case "name": // the names of built-in styles are English in every language, unlike their ids
		s.level = levelByName(value)
	case "basedOn":
		s.basedOn = value
	case "outlineLvl":
		s.level = outlineLevel(value)
	}
	w.styles[w.styleID] = s
	return nil
}

func levelByName(name string) int {
	if name = strings.ToLower(name); name == "title" {
		return 1
	}
	number, ok := strings.CutPrefix(name, "heading")
	if level, err := strconv.Atoi(strings.TrimSpace(number)); ok && err == nil {
		return level
	}
	return 0
}

// outlineLevel reads a level that counts from 0, where 9 stands for body text.
func outlineLevel(value string) int {
	if level, err := strconv.Atoi(value); err == nil && level < 9 {
		return level + 1
	}
	return -1
}

func (w *wordReader) levelOf(id string) int {
	const longestChain = 8
	for range longestChain {
		s, known := w.styles[id]
		if !known {
			return levelByName(id)
		}
		if id = s.basedOn; s.level != 0 || id == "" {
			return s.level
		}
	}
	return 0
}

func (w *wordReader) readText(token xml.Token) error {
	switch t := token.(type) {
	case xml.StartElement:
		if t.Name.Local == "altChunk" && w.skipped == 0 {
			return w.addImport(attribute(t, "id"))
		}
		w.start(t)
	case xml.EndElement:
		w.end(t.Name.Local)
	case xml.CharData:
		if w.inText {
			w.line = append(w.line, t...)
		}
	}
	if len(w.text)+len(w.line) > MaxText {
		return ErrTooLarge
	}
	return nil
}

func (w *wordReader) start(e xml.StartElement) {
	switch name := e.Name.Local; {
	case w.skipped > 0, name == "del", name == "moveFrom", name == "pPrChange", name == "Fallback":
		w.skipped++ // text and styles that a tracked change replaced, and the fallback copies of text boxes
	case name == "t":
		w.inText = true
	case name == "r":
		w.runs++
	case name == "tc":
		w.cells++
	case name == "pStyle":
		w.level = w.levelOf(attribute(e, "val"))
	case name == "outlineLvl":
		w.level = outlineLevel(attribute(e, "val"))
	case name == "tab" && w.runs > 0:
		w.line = append(w.line, '\t')
	case name == "br", name == "cr":
		w.line = append(w.line, '\n')
	case name == "noBreakHyphen":
		w.line = append(w.line, '-')
	}
}

func (w *wordReader) end(name string) {
	switch {
	case w.skipped > 0:
		w.skipped--
	case name == "t":
		w.inText = false
	case name == "r":
		w.runs--
	case name == "tc":
		w.cells--
		w.line = append(bytes.TrimRight(w.line, "\n"), " | "...)
	case name == "p" && w.cells > 0:
		w.line, w.level = append(w.line, '\n'), 0
	case name == "p", name == "tr":
		w.endLine()
	}
}

func (w *wordReader) endLine() {
	content, level := bytes.TrimRight(bytes.Map(printable, w.line), " \t\n|"), w.level
	if w.line, w.level = w.line[:0], 0; len(content) == 0 || w.seen[string(content)] {
		return
	}
	if w.seen != nil {
		w.seen[string(content)] = true
	}
	if w.pendingHeading != "" {
		w.addHeading(1, []byte(w.pendingHeading))
		w.pendingHeading = ""
	}
	if level > 0 {
		w.addHeading(level, content)
		return
	}
	for line := range bytes.SplitSeq(content, []byte("\n")) {
		if bytes.HasPrefix(line, []byte("#")) {
			w.text = append(w.text, ' ')
		}
		w.text = append(append(w.text, line...), '\n')
	}
}

func (w *wordReader) addHeading(level int, title []byte) {
	if len(w.text) > 0 {
		w.text = append(w.text, '\n')
	}
	w.text = append(w.text, strings.Repeat("#", min(level, maxHeadingLevel))...)
	for word := range bytes.FieldsSeq(title) {
		w.text = append(append(w.text, ' '), word...)
	}
	w.text = append(w.text, '\n')
}
