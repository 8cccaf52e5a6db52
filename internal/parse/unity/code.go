package unity

import (
	"bytes"
	"strings"
)

// token is a word, a string or one sign of C# or Lua.
type token struct {
	text         string
	line, offset int
	// closer is the index of the bracket that closes an opening one, or else the token's own.
	closer int
}

func (t token) isWord() bool { return t.text != "" && isWordByte(t.text[0]) }

func isWordByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c >= 0x80
}

// tokens is code without its comments.
type tokens []token

// dialect returns the length of the comment or string that code starts with, or 0.
type dialect func(code string) (length int, isComment bool)

func csharp(code string) (int, bool) {
	switch {
	case strings.HasPrefix(code, "//"), code[0] == '#':
		return through(code, 1, "\n"), true
	case strings.HasPrefix(code, "/*"):
		return through(code, 2, "*/"), true
	case strings.HasPrefix(code, `"""`):
		return through(code, 3, `"""`), false
	case strings.HasPrefix(code, `@"`), strings.HasPrefix(code, `@$"`):
		end := through(code, strings.IndexByte(code, '"')+1, `"`)
		for end < len(code) && code[end] == '"' {
			end = through(code, end+1, `"`)
		}
		return end, false
	}
	return quoted(code), false
}

func lua(code string) (int, bool) {
	rest, isComment := strings.CutPrefix(code, "--")
	if inner, ok := strings.CutPrefix(rest, "["); ok {
		if level := len(inner) - len(strings.TrimLeft(inner, "=")); strings.HasPrefix(inner[level:], "[") {
			return through(code, len(code)-len(inner), "]"+inner[:level]+"]"), isComment
		}
	}
	if isComment {
		return through(code, 1, "\n"), true
	}
	return quoted(code), false
}

// through returns the end of the first closer at or after an offset, or that of the code.
func through(code string, from int, closer string) int {
	if found := strings.Index(code[from:], closer); found >= 0 {
		return from + found + len(closer)
	}
	return len(code)
}

// quoted returns the length of the one-line string that code starts with, or 0.
func quoted(code string) int {
	if code[0] != '"' && code[0] != '\'' {
		return 0
	}
	end := 1
	for ; end < len(code) && code[end] != code[0] && code[end] != '\n'; end++ {
		if code[end] == '\\' {
			end++
		}
	}
	return min(end+1, len(code))
}

func tokenize(code string, line int, special dialect) (all tokens) {
	var open []int
	for size := len(code); code != ""; {
		length, isComment := special(code)
		if length == 0 {
			for length = 1; isWordByte(code[0]) && length < len(code) && isWordByte(code[length]); {
				length++
			}
		}
		if c := code[0]; !isComment && c > ' ' {
			all = append(all, token{code[:length], line, size - len(code), len(all)})
			if length == 1 && (c == '(' || c == '{' || c == '[') {
				open = append(open, len(all)-1)
			} else if n := len(open); n > 0 && (c == ')' || c == '}' || c == ']') {
				all[open[n-1]].closer, open = len(all)-1, open[:n-1]
			}
		}
		line, code = line+strings.Count(code[:length], "\n"), code[length:]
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
