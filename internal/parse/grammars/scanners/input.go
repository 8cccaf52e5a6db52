package scanners

import (
	"bytes"
	"strings"
)

// notFound is the position that a failed search returns. It lies before every real one.
const notFound = -1

// input is the text being scanned. Its methods accept positions past the end, and count the bytes they read.
type input struct {
	src      []byte
	reads    int
	comments span // the run of comments that afterComments crossed last
}

// span is a range of the text. States hold spans, so that a heredoc's name is never copied.
type span struct{ start, end int }

func (s span) len() int { return s.end - s.start }

func (in *input) atEnd(i int) bool { return i >= len(in.src) }

// at returns the byte at i, or 0 outside the text.
func (in *input) at(i int) byte {
	in.reads++
	if uint(i) < uint(len(in.src)) {
		return in.src[i]
	}
	return 0
}

// atAny reports whether the byte at i is one of set.
func (in *input) atAny(i int, set string) bool { return strings.IndexByte(set, in.at(i)) >= 0 }

func (in *input) from(i int) []byte { return in.src[min(i, len(in.src)):] }

func (in *input) text(s span) []byte {
	return in.src[min(s.start, len(in.src)):min(s.end, len(in.src))]
}

// has reports whether the text at i begins with prefix.
func (in *input) has(i int, prefix string) bool {
	in.reads++
	return i+len(prefix) <= len(in.src) && string(in.src[i:i+len(prefix)]) == prefix
}

// hasWord is has for a keyword, which no letter or digit may follow.
func (in *input) hasWord(i int, word string) bool {
	return in.has(i, word) && !in.is(i+len(word), alnum)
}

// shared returns the length of the longest prefix of word that recurs at i.
func (in *input) shared(i int, word span) int {
	n := 0
	for n < word.len() && !in.atEnd(i+n) && in.at(i+n) == in.at(word.start+n) {
		n++
	}
	return n
}

// skip returns the first position from i on whose byte is outside class.
func (in *input) skip(i int, class byteClass) int {
	start, src := i, in.src
	for uint(i) < uint(len(src)) && class.has(src[i]) {
		i++
	}
	in.reads += i - start
	return i
}

// count returns how many times c repeats at i.
func (in *input) count(i int, c byte) int {
	n := 0
	for in.at(i+n) == c {
		n++
	}
	return n
}

// until returns the first position from i on that holds one of stops, or the end of the text.
func (in *input) until(i int, stops string) int {
	rest := in.from(i)
	n := bytes.IndexAny(rest, stops)
	if n < 0 {
		n = len(rest)
	}
	in.reads += n
	return len(in.src) - len(rest) + n
}

func (in *input) lineEnd(i int) int { return in.until(i, "\n") }

// find returns the first position of marker from i on, or notFound.
func (in *input) find(i int, marker string) int {
	for i = in.until(i, marker[:1]); !in.atEnd(i); i = in.until(i+1, marker[:1]) {
		if in.has(i, marker) {
			return i
		}
	}
	return notFound
}

// hasNewline reports whether a line ends in src[start:end].
func (in *input) hasNewline(start, end int) bool {
	return bytes.IndexByte(in.text(span{start, end}), '\n') >= 0
}

// afterNewline steps over the line ending at i, if there is one.
func (in *input) afterNewline(i int) int {
	if in.at(i) == '\r' {
		i++
	}
	if in.at(i) == '\n' {
		i++
	}
	return i
}

// byteClass is a set of ASCII characters, made of the disjoint groups below.
type byteClass uint8

const (
	blank      byteClass = 1 << iota // space and tab
	newline                          // line feed
	otherSpace                       // carriage return, form feed and vertical tab
	digit
	lower
	upper
	underscore

	inlineSpace = blank | otherSpace
	space       = inlineSpace | newline
	letter      = lower | upper
	alnum       = letter | digit
	wordChar    = alnum | underscore
)

var byteClasses = [256]byteClass{
	' ': blank, '\t': blank, '\n': newline, '\r': otherSpace, '\f': otherSpace, '\v': otherSpace, '_': underscore,
	'0': digit, digit, digit, digit, digit, digit, digit, digit, digit, digit,
	'a': lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower,
	'n': lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower,
	'A': upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper,
	'N': upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper,
}

func (class byteClass) has(c byte) bool { return byteClasses[c]&class != 0 }

// is reports whether the byte at i belongs to class.
func (in *input) is(i int, class byteClass) bool { return class.has(in.at(i)) }
