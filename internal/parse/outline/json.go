package outline

import (
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/lex"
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

// dataLexer knows the comments and strings of JSON's dialects, TOML and YAML's flow style.
var dataLexer = lex.New([]lex.Form{
	lex.LongQuote(`"""`), lex.Quote(`"`), lex.RawQuote("'''", "'''"), lex.Quote("'").Unescaped(),
	lex.LineComment("#"), lex.LineComment("//"), lex.BlockComment("/*", "*/"),
})

// skipBlank moves past spaces and the comments that start with a mark, which is '#' or '/'.
func (t *tree) skipBlank(at, end int, mark byte) int {
	for {
		if at = chars.SkipSpace(t.text, at, end); at == end || t.text[at] != mark {
			return at
		}
		comment := dataLexer.At(t.text[:end], at)
		if comment.End == at {
			return at
		}
		t.noteComment(at, comment.End)
		at = comment.End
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

// quotedEnd returns the end of the string at an offset. The content of one in three quotes may end with two more.
func quotedEnd(text []byte, at int) int {
	s := dataLexer.At(text, at)
	if dataLexer.SpansLines(s) {
		return s.End + min(run(text[s.End:], text[at]), 2)
	}
	return s.End
}
