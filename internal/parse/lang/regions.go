package lang

import (
	"bytes"
	"sort"
	"strings"
	"unicode/utf8"
)

// lexicon says how comments and strings are written. Its lists are separated by spaces.
type lexicon struct {
	// line lists what starts a comment to the end of the line, and block the opener and closer of each other sort.
	line, block string
	// quotes holds the bytes that enclose a string within one line.
	quotes string
	// long lists the delimiters of strings that may span lines, and raw of those that also know no escapes.
	long, raw string
	// hole opens code inside a string, which a brace closes.
	hole string
	// runes says that apostrophes may enclose one character, and patterns that slashes may enclose an expression.
	runes, patterns bool
}

// Context is what a part of a file is.
type Context uint8

// The contexts.
const (
	InCode Context = iota
	InComment
	InString
)

// Regions lists the comments and strings of a text, in order.
type Regions []region

type region struct {
	start, end int
	sort       Context
}

// At says what lies at an offset.
func (r Regions) At(offset int) Context {
	if i := sort.Search(len(r), func(i int) bool { return r[i].end > offset }); i < len(r) && r[i].start <= offset {
		return r[i].sort
	}
	return InCode
}

// delimiter is one way to write a comment or string.
type delimiter struct {
	open, close      []byte
	sort             Context
	escapes, oneLine bool
	// failsUntil keeps a search for the closer from going over the same text again.
	failsUntil int
}

func (l lexicon) delimiters() (all []delimiter) {
	add := func(open, closer string, d delimiter) {
		d.open, d.close = []byte(open), []byte(closer)
		all = append(all, d)
	}
	for pairs := strings.Fields(l.block); len(pairs) > 0; pairs = pairs[2:] {
		add(pairs[0], pairs[1], delimiter{sort: InComment})
	}
	for open := range strings.FieldsSeq(l.line) {
		add(open, "\n", delimiter{sort: InComment})
	}
	for quote := range strings.FieldsSeq(l.raw) {
		add(quote, quote, delimiter{sort: InString})
	}
	for quote := range strings.FieldsSeq(l.long) {
		add(quote, quote, delimiter{sort: InString, escapes: true})
	}
	if l.patterns {
		l.quotes += "/"
	}
	for quote := range strings.SplitSeq(l.quotes, "") {
		add(quote, quote, delimiter{sort: InString, escapes: true, oneLine: true})
	}
	return all
}

// regions finds the comments and strings of a text by their delimiters. It does not know here-documents.
func (l lexicon) regions(text []byte) (regions Regions) {
	delimiters := l.delimiters()
	opens := [256]bool{'\'': l.runes}
	for _, d := range delimiters {
		opens[d.open[0]] = true
	}
	for at := 0; at < len(text); at++ {
		if !opens[text[at]] {
			continue
		}
		if l.runes && text[at] == '\'' {
			at += runeLiteral(text[at:])
			continue
		}
		for i := range delimiters {
			if end := delimiters[i].end(text, at); end > 0 {
				regions, at = l.appendRegion(regions, text, region{at, end, delimiters[i].sort}), end-1
				break
			}
		}
	}
	return regions
}

// runeLiteral returns the offset of the apostrophe that closes the character at the start of text, or 0.
func runeLiteral(text []byte) int {
	_, size := utf8.DecodeRune(text[1:])
	if bytes.HasPrefix(text[1:], []byte(`\`)) {
		size = 2
	}
	if 1+size < len(text) && text[1+size] == '\'' {
		return 1 + size
	}
	return 0
}

// end returns where the comment or string that starts at an offset ends, or 0 if none starts there.
func (d *delimiter) end(text []byte, start int) int {
	if start < d.failsUntil || !bytes.HasPrefix(text[start:], d.open) || !d.mayFollow(text[:start]) {
		return 0
	}
	at := start + len(d.open)
	for ; at < len(text) && (!d.oneLine || text[at] != '\n'); at++ {
		if text[at] == d.close[0] && bytes.HasPrefix(text[at:], d.close) {
			return at + len(d.close)
		}
		if d.escapes && text[at] == '\\' {
			at++
		}
	}
	if d.close[0] == '\n' {
		return len(text)
	}
	d.failsUntil = at
	return 0
}

// mayFollow tells a pattern from a division, and a comment from the shell's $# and ${#name}.
func (d *delimiter) mayFollow(before []byte) bool {
	switch string(d.open) {
	case "/":
		before = bytes.TrimRight(before, " ")
		return len(before) == 0 || strings.IndexByte("(,=:[!&|?~\n\t", before[len(before)-1]) >= 0
	case "#":
		return len(before) == 0 || strings.IndexByte("${", before[len(before)-1]) < 0
	}
	return true
}

// appendRegion adds a region, less the code in its holes.
func (l lexicon) appendRegion(regions Regions, text []byte, r region) Regions {
	for r.sort == InString && l.hole != "" {
		open := bytes.Index(text[r.start:r.end], []byte(l.hole))
		if open < 0 {
			break
		}
		length := bytes.IndexByte(text[r.start+open:r.end], '}')
		if length < 0 {
			break
		}
		regions = append(regions, region{r.start, r.start + open, InString})
		r.start += open + length
	}
	return append(regions, r)
}

// Regions finds the comments and strings of a text in the language.
func (l *Language) Regions(text []byte) Regions {
	if l.lexicon == nil {
		return nil
	}
	return l.lexicon.regions(text)
}
