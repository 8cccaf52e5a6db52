package sqlscript

import (
	"bytes"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/symbol"
)

type tokenKind uint8

const (
	endOfText tokenKind = iota
	word
	quotedName
	literal    // a string, number or variable
	dollarText // $tag$ text $tag$
	mark       // one byte of punctuation
	separator  // what ends a statement whatever is open in it: GO, a lone slash, or the DELIMITER
	include    // a command of the client that runs another script
)

type token struct {
	// whole is the token, and inner is that without its quotes.
	whole, inner symbol.Span
	// doc is the run of comments directly above.
	doc        symbol.Span
	kind       tokenKind
	startsLine bool
	// keyword is the role of a word, and sign the byte of a mark.
	keyword keyword
	sign    byte
}

func (t *token) isName() bool { return t.kind == word || t.kind == quotedName }

// A scanner cuts text into tokens. It learns the dialect from what it has passed.
type scanner struct {
	text []byte
	at   uint32
	// delimiter is what a DELIMITER line has put in the place of the semicolon.
	delimiter []byte
	// backslashes says that a backslash escapes a quote, as in MySQL.
	backslashes bool
}

func span(start, end uint32) symbol.Span { return symbol.Span{Start: start, End: end} }

func (s *scanner) size() uint32 { return chars.Size(s.text) }

func (s *scanner) byteAt(i uint32) byte {
	if i < s.size() {
		return s.text[i]
	}
	return 0
}

func (s *scanner) lineEnd(i uint32) uint32 { return chars.LineEnd(s.text, i, s.size()) }

func (s *scanner) next() (t token) {
	t.doc, t.startsLine = s.skipSpace()
	start := s.at
	if t.inner = s.includedScript(t.startsLine); !t.inner.Empty() {
		s.at = s.lineEnd(start)
		t.kind, t.whole = include, span(start, s.at)
		return t
	}
	t.kind, t.inner = s.read(t.startsLine)
	if t.whole = span(start, s.at); t.kind != quotedName && t.kind != dollarText {
		t.inner = t.whole
	}
	switch t.kind {
	case mark:
		t.sign = s.text[start]
	case word:
		if t.keyword = keywordOf(t.whole.Of(s.text)); t.startsLine && s.readClientCommand(t.keyword) {
			t.kind, t.keyword = separator, none
		}
	}
	return t
}

// skipSpace moves past white space and comments.
func (s *scanner) skipSpace() (doc symbol.Span, startsLine bool) {
	startsLine = s.at == 0
	for breaks := 0; s.at < s.size(); {
		c, start := s.text[s.at], s.at
		if chars.IsSpace(c) {
			if s.at++; c == '\n' {
				if startsLine, breaks = true, breaks+1; breaks > 1 {
					doc = symbol.Span{}
				}
			}
			continue
		}
		switch next := s.byteAt(s.at + 1); {
		case c == '-' && next == '-', c == '#' && (chars.IsSpace(next) || s.backslashes), c == '\\' && startsLine && s.includedScript(true).Empty():
			s.at = s.lineEnd(s.at)
		case c == '/' && next == '*' && s.byteAt(s.at+2) == '!': // MySQL runs what is inside.
			s.at, s.backslashes = chars.SkipWord(s.text, s.at+3, s.size()), true
			continue
		case c == '*' && next == '/' && s.backslashes:
			s.at += 2
			continue
		case c == '/' && next == '*':
			s.at = chars.SkipPast(s.text, s.at+2, s.size(), "*/")
		default:
			return doc, startsLine
		}
		if breaks = 0; startsLine && c != '\\' {
			if doc.Empty() {
				doc.Start = start
			}
			doc.End = s.at
		}
	}
	return doc, startsLine
}

func (s *scanner) atDelimiter() bool {
	return len(s.delimiter) > 0 && bytes.HasPrefix(s.text[s.at:], s.delimiter)
}

func (s *scanner) read(startsLine bool) (kind tokenKind, inner symbol.Span) {
	if s.at >= s.size() {
		return endOfText, inner
	} else if s.atDelimiter() {
		s.at += chars.Size(s.delimiter)
		return separator, inner
	}
	start, c := s.at, s.text[s.at]
	if (c == '@' || c == '$' || c == '{' || c == ':') && s.skipPlaceholder() {
		return word, inner
	}
	switch s.at++; {
	case c == '\'':
		s.skipString(s.backslashes)
		return literal, inner
	case c|0x20 == 'e' && s.byteAt(s.at) == '\'':
		s.at++
		s.skipString(true)
		return literal, inner
	case chars.IsWordByte(c) || c == '@' || c == '#':
		for (chars.IsWordByte(s.byteAt(s.at)) || s.byteAt(s.at) == '$') && !s.atDelimiter() {
			s.at++
		}
		if chars.IsDigit(c) || c == '@' || c == '#' {
			return literal, inner
		}
		return word, inner
	case c == '"' || c == '`':
		s.backslashes = s.backslashes || c == '`'
		return s.readQuoted(c)
	case c == '[' && s.opensName(start):
		return s.readQuoted(']')
	case c == '$':
		return s.readDollarText(start)
	case c == '/' && startsLine && s.restIsBlank(s.at):
		return separator, inner
	}
	return mark, inner
}

// placeholders are the ways in which tools mark where the name of a schema goes, each with the dot after it.
var placeholders = [...]struct{ open, close string }{{"@", "@."}, {"${", "}."}, {"$(", ")."}, {"{{", "}}."}, {`:"`, `".`}, {":", "."}}

// skipPlaceholder moves to the dot after a placeholder, and reports whether there is one.
func (s *scanner) skipPlaceholder() bool {
	for _, p := range placeholders {
		if !chars.HasPrefix(s.text[s.at:], p.open) {
			continue
		}
		const longest = 64
		limit := min(s.size(), s.at+longest)
		name := chars.SkipSpace(s.text, s.at+uint32(len(p.open)), limit)
		if end := chars.SkipSpace(s.text, chars.SkipWord(s.text, name, limit), limit); end > name && chars.HasPrefix(s.text[end:], p.close) {
			s.at = end + uint32(len(p.close)) - 1
			return true
		}
	}
	return false
}

func (s *scanner) restIsBlank(i uint32) bool {
	for s.byteAt(i) == ' ' || s.byteAt(i) == '\t' {
		i++
	}
	return i >= s.size() || s.text[i] == '\n' || chars.HasPrefix(s.text[i:], "--")
}

// opensName tells the bracket of [dbo].[Orders] from that of an array.
func (s *scanner) opensName(bracket uint32) bool {
	before, after := s.byteAt(bracket-1), s.byteAt(bracket+1)
	return !chars.IsWordByte(before) && before != ')' && before != ']' && after != '\'' && after != '[' && after != ']'
}

func (s *scanner) skipString(backslashes bool) {
	for s.at < s.size() {
		c := s.text[s.at]
		if s.at++; c == '\'' && s.byteAt(s.at) != '\'' {
			return
		} else if c == '\'' || c == '\\' && backslashes {
			s.at = min(s.at+1, s.size())
		}
	}
}

// readQuoted reads a quoted name. A quote that is not closed nearby on its line is only a mark.
func (s *scanner) readQuoted(closer byte) (tokenKind, symbol.Span) {
	const longest = 300
	for i := s.at; i < min(s.size(), s.at+longest) && s.text[i] != '\n'; i++ {
		switch c := s.text[i]; {
		case c == closer && s.byteAt(i+1) == closer, c == '\\' && closer == '"' && s.backslashes:
			i++
		case c == closer:
			inner := span(s.at, i)
			if s.at = i + 1; inner.Empty() {
				return literal, inner
			}
			return quotedName, inner
		}
	}
	return mark, symbol.Span{}
}

func (s *scanner) readDollarText(start uint32) (tokenKind, symbol.Span) {
	const longestTag = 64
	end := chars.SkipWord(s.text, s.at, min(s.size(), s.at+longestTag))
	if s.byteAt(end) != '$' || chars.IsDigit(s.byteAt(s.at)) {
		s.at = end
		return literal, symbol.Span{}
	}
	tag, inner := s.text[start:end+1], span(end+1, s.size())
	s.at = s.size()
	if length := bytes.Index(s.text[inner.Start:], tag); length >= 0 {
		inner.End = inner.Start + uint32(length)
		s.at = inner.End + chars.Size(tag)
	}
	return dollarText, inner
}

// readClientCommand reads the rest of a line that starts with GO or DELIMITER, and reports whether it was such a command.
func (s *scanner) readClientCommand(first keyword) bool {
	switch first {
	case kGo:
		return s.restIsBlank(s.at) || s.byteAt(s.at) == ';' || s.byteAt(s.at) == ' ' && chars.IsDigit(s.byteAt(s.at+1))
	case kDelimiter:
		end := s.lineEnd(s.at)
		delimiter := bytes.TrimSpace(s.text[s.at:end])
		if len(delimiter) == 0 || len(delimiter) > 8 || bytes.ContainsAny(delimiter, "', ") || chars.IsWordByte(delimiter[0]) {
			return false
		}
		if s.at, s.delimiter, s.backslashes = end, delimiter, true; string(delimiter) == ";" {
			s.delimiter = nil
		}
		return true
	}
	return false
}

// skipRows moves past the data that follows COPY ... FROM stdin.
func (s *scanner) skipRows() { s.at = chars.SkipPast(s.text, s.at, s.size(), "\n\\.") }

// includeCommands are those of psql, mysql, sqlcmd, sqlite3 and SQL*Plus.
var includeCommands = [...]string{`\i `, `\ir `, `\include `, `\include_relative `, `\. `, "source ", ":r ", ".read ", "@@", "@"}

// includedScript returns the path of the script that the line runs, if it starts at the scanner's place and does that.
func (s *scanner) includedScript(startsLine bool) symbol.Span {
	if !startsLine {
		return symbol.Span{}
	}
	for _, command := range includeCommands {
		after := s.at + uint32(len(command))
		if after >= s.size() || s.text[s.at]|0x20 != command[0]|0x20 || !bytes.EqualFold(s.text[s.at:after], []byte(command)) {
			continue
		}
		end := chars.TrimRight(s.text, after, s.lineEnd(after), " \t;")
		script := chars.Unquote(s.text, span(chars.SkipSpace(s.text, after, end), end))
		if path := script.Of(s.text); len(path) > len(".sql") && bytes.EqualFold(path[len(path)-len(".sql"):], []byte(".sql")) {
			return script
		}
	}
	return symbol.Span{}
}
