package outline

import (
	"bytes"

	"sindexer/internal/parse/symbol"
)

// container is an open bracket or brace.
type container struct{ isArray, inMember bool }

// json reads JSON, with the comments, trailing commas, bare keys and single quotes of its dialects.
// Several values, as in JSON Lines, are the elements of an array.
func (t *tree) json(start int) {
	next := func(at int) int { return t.skipBlank(t.value(at, len(t.text), '/'), len(t.text), '/') }
	isContainer := func(at int) bool { return at < len(t.text) && (t.text[at] == '{' || t.text[at] == '[') }
	first := t.skipBlank(start, len(t.text), '/')
	for first < len(t.text) && !isContainer(first) {
		first = next(first)
	}
	if !isContainer(next(first)) {
		return
	}
	t.restart()
	for at := first; at < len(t.text); {
		t.openItem(at)
		at = next(at)
		t.close()
	}
}

// skipBlank moves past spaces and comments. The mark is '#', or '/' for the comments of C.
func (t *tree) skipBlank(at, end int, mark byte) int {
	text := t.text[:end]
	for {
		at = skipSpace(text, at, end)
		start := at
		switch {
		case at == end || text[at] != mark:
			return at
		case mark == '#' || HasPrefix(text[at:], "//"):
			at = lineEnd(text, at)
		case HasPrefix(text[at:], "/*"):
			at = endOf(text, at+len("/*"), "*/")
		default:
			return at
		}
		t.noteComment(start, at)
	}
}

// value reads the scalar, array or object at an offset as the value of what is open, and returns its end.
// It serves for TOML's values and YAML's flow style too.
func (t *tree) value(at, end int, commentMark byte) int {
	t.brackets = t.brackets[:0]
	for ; at < end; at = t.skipBlank(at, end, commentMark) {
		switch c := t.text[at]; c {
		case ',', '}', ']':
			t.endMember()
			if c != ',' && len(t.brackets) > 0 {
				t.brackets = t.brackets[:len(t.brackets)-1]
			}
			at++
		case '{', '[':
			t.startMember(at, symbol.Span{})
			t.brackets = append(t.brackets, container{isArray: c == '['})
			at++
		default:
			name, next := scalar(t.text[:end], at)
			t.startMember(at, name)
			at = next
		}
		if t.end = at; len(t.brackets) == 0 {
			return at
		}
	}
	for ; len(t.brackets) > 0; t.brackets = t.brackets[:len(t.brackets)-1] {
		t.endMember()
	}
	return end
}

func (t *tree) startMember(at int, name symbol.Span) {
	if len(t.brackets) == 0 {
		return
	}
	switch c := &t.brackets[len(t.brackets)-1]; {
	case c.inMember:
	case c.isArray:
		c.inMember = true
		t.openItem(at)
	case !name.Empty():
		c.inMember = true
		t.openKey(at, name)
	}
}

func (t *tree) endMember() {
	if n := len(t.brackets); n > 0 && t.brackets[n-1].inMember {
		t.brackets[n-1].inMember = false
		t.close()
	}
}

// scalar returns the content of the string or bare word at an offset, and where it ends.
func scalar(text []byte, at int) (content symbol.Span, end int) {
	if quote := text[at]; quote == '"' || quote == '\'' {
		end = quotedEnd(text, at)
		if end-at > 2 && text[end-1] == quote {
			return span(at+1, end-1), end
		}
		return span(at, end), end
	}
	if text[at] == ':' || text[at] == '=' {
		return symbol.Span{}, at + 1
	}
	for end = at + 1; end < len(text); end++ {
		switch c := text[end]; c {
		case ',', ':', '=', '{', '}', '[', ']', ' ', '\t', '\n', '\r':
			return span(at, end), end
		}
	}
	return span(at, end), end
}

// quotedEnd returns the end of the string at an offset. One that is not closed ends with its line,
// unless it has three quotes.
func quotedEnd(text []byte, at int) int {
	quote := text[at]
	if at+2 < len(text) && text[at+1] == quote && text[at+2] == quote {
		return longQuotedEnd(text, at)
	}
	for at++; at < len(text); at++ {
		switch text[at] {
		case quote:
			return at + 1
		case '\n':
			return at
		case '\\':
			if quote == '"' {
				at++
			}
		}
	}
	return len(text)
}

func longQuotedEnd(text []byte, at int) int {
	quotes := text[at : at+3]
	for at += len(quotes); at < len(text); at++ {
		if text[at] == '\\' && quotes[0] == '"' {
			at++
		} else if text[at] == quotes[0] && bytes.HasPrefix(text[at:], quotes) {
			return at + min(run(text[at:], quotes[0]), len(quotes)+2) // the string itself may end with two quotes
		}
	}
	return len(text)
}

// endOf returns the offset after the next occurrence of a mark, or the end of the text.
func endOf(text []byte, at int, mark string) int {
	if n := bytes.Index(text[at:], []byte(mark)); n >= 0 {
		return at + n + len(mark)
	}
	return len(text)
}
