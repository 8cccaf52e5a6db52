package unity

import (
	"bytes"
	"strings"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/lex"
)

// token is a word, a string or one sign of C# or Lua.
type token struct {
	text         string
	line, offset int
	// closer is the index of the bracket that closes an opening one, or else the token's own.
	closer int
}

func (t token) isWord() bool { return t.text != "" && chars.IsWordByte(t.text[0]) }

// tokens is code without its comments.
type tokens []token

// tokenize splits code of a language, whose first line has a given number.
func tokenize(code string, line int, language string) (all tokens) {
	var open []int
	text := []byte(code)
	scanner := lang.Named(language).Lexer().Scan(text)
	for at, end := 0, 0; at < len(text); at = end {
		t := scanner.At(at)
		end = max(t.End, at+1, chars.SkipWord(text, at, len(text)))
		if c := code[at]; c > ' ' && (t.Kind == lex.Code || t.Kind == lex.String) {
			all = append(all, token{code[at:end], line, at, len(all)})
			if end == at+1 && (c == '(' || c == '{' || c == '[') {
				open = append(open, len(all)-1)
			} else if n := len(open); n > 0 && (c == ')' || c == '}' || c == ']') {
				all[open[n-1]].closer, open = len(all)-1, open[:n-1]
			}
		}
		line += strings.Count(code[at:end], "\n")
	}
	return all
}

// at returns a token, or an empty one beyond either end.
func (t tokens) at(i int) token {
	if i < 0 || i >= len(t) {
		return token{closer: i}
	}
	return t[i]
}

// join returns the tokens from first up to end as one short line.
func (t tokens) join(first, end int) string {
	const longest = 100
	var line []byte
	for i := first; i < min(end, len(t)); i++ {
		word, _, _ := strings.Cut(t[i].text, "\n")
		if len(line)+len(word) > longest {
			line = append(line, "…"...)
			break
		}
		if i > first && (t[i-1].text == "," || t[i-1].isWord() && t[i].isWord()) {
			line = append(line, ' ')
		}
		line = append(line, word...)
	}
	return string(bytes.ReplaceAll(line, []byte("=>"), []byte(" => ")))
}

// SimpleName returns the name of a type without its namespace, outer types and type arguments.
func SimpleName(typeName string) string {
	name, _, _ := strings.Cut(typeName, "<")
	return name[strings.LastIndexAny(name, ".:")+1:]
}

// SameType reports whether two spellings may mean one type, as one ends with the other. Type arguments do not count.
func SameType(a, b string) bool {
	a, _, _ = strings.Cut(a, "<")
	b, _, _ = strings.Cut(b, "<")
	return a != "" && b != "" && (strings.HasSuffix("."+a, "."+b) || strings.HasSuffix("."+b, "."+a))
}
