package ignore

import (
	"math"
	"strings"
)

type byteSet [4]uint64

var everyByte = byteSet{math.MaxUint64, math.MaxUint64, math.MaxUint64, math.MaxUint64}

func (s *byteSet) has(c byte) bool { return s[c/64]>>(c%64)&1 != 0 }

func (s *byteSet) add(c byte) { s[c/64] |= 1 << (c % 64) }

func (s *byteSet) addRange(first, last byte, fold bool) {
	for c := int(first); c <= int(last); c++ {
		s.add(byte(c))
		if fold {
			s.add(lower(byte(c)))
		}
	}
}

// classes gives each POSIX class as pairs of first and last byte.
var classes = [...]struct{ name, ranges string }{
	{"alnum", "09AZaz"}, {"alpha", "AZaz"}, {"blank", "  \t\t"}, {"cntrl", "\x00\x1f\x7f\x7f"},
	{"digit", "09"}, {"graph", "!~"}, {"lower", "az"}, {"print", " ~"},
	{"punct", "!/:@[`{~"}, {"space", "  \t\n\r\r"}, {"upper", "AZ"}, {"xdigit", "09AFaf"},
}

func (s *byteSet) addClass(name string, fold bool) (known bool) {
	for _, class := range classes {
		if class.name == name {
			for i := 0; i < len(class.ranges); i += 2 {
				s.addRange(class.ranges[i], class.ranges[i+1], fold)
			}
			return true
		}
	}
	return false
}

// compileBracket reads a bracket expression from just after its "[". The set is nil if it is malformed.
func compileBracket(text string, fold bool) (set *byteSet, rest string) {
	set = new(byteSet)
	negated := strings.HasPrefix(text, "!") || strings.HasPrefix(text, "^")
	if negated {
		text = text[1:]
	}
	for first := true; first || !strings.HasPrefix(text, "]"); first = false {
		var ok bool
		if text, ok = set.addMember(text, fold); !ok {
			return nil, ""
		}
	}
	if negated {
		for i := range set {
			set[i] = ^set[i]
		}
	}
	return set, text[1:]
}

// addMember adds the class, range or byte with which text begins.
func (s *byteSet) addMember(text string, fold bool) (rest string, ok bool) {
	const longestClass = len("xdigit:]")
	if after, found := strings.CutPrefix(text, "[:"); found {
		inside, _, closed := strings.Cut(after[:min(len(after), 4*longestClass)], "]")
		if name, isClass := strings.CutSuffix(inside, ":"); isClass && closed {
			return after[len(inside)+1:], s.addClass(name, fold)
		}
	}
	first, text, ok := cutByte(text)
	s.add(first)
	if len(text) < 2 || text[0] != '-' || text[1] == ']' {
		return text, ok
	}
	last, text, ok := cutByte(text[1:])
	s.addRange(first, last, fold)
	return text, ok
}

func cutByte(text string) (c byte, rest string, ok bool) {
	if text = strings.TrimPrefix(text, `\`); text == "" {
		return 0, "", false
	}
	return text[0], text[1:], true
}
