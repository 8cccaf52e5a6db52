package scan

import (
	"fmt"
	"regexp/syntax"
	"strings"
	"sync"
	"unicode"
)

// wordTables make up \w, as Unicode's standard for regular expressions defines it.
var wordTables = []*unicode.RangeTable{
	unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc, unicode.Other_Alphabetic, unicode.Join_Control,
}

// unicodeClasses gives, by the letter of its escape, what to write between brackets for a class.
var unicodeClasses = map[byte]func() string{
	'w': members(false, wordTables...), 'W': members(true, wordTables...),
	'd': members(false, unicode.Nd), 'D': members(true, unicode.Nd),
	's': members(false, unicode.White_Space), 'S': members(true, unicode.White_Space),
}

// members lists the runes that are in some tables, or in none of them. Brackets do not nest, so only a list can
// stand for an opposite beside other members.
func members(opposite bool, tables ...*unicode.RangeTable) func() string {
	return sync.OnceValue(func() string {
		var list strings.Builder
		add := func(low, high rune) { fmt.Fprintf(&list, `\x{%x}-\x{%x}`, low, high) }
		addEvery := func(low, high, stride rune) {
			for ; stride > 1 && low < high; low += stride {
				add(low, low)
			}
			add(low, high)
		}
		for _, table := range tables {
			for _, r := range table.R16 {
				addEvery(rune(r.Lo), rune(r.Hi), rune(r.Stride))
			}
			for _, r := range table.R32 {
				addEvery(rune(r.Lo), rune(r.Hi), rune(r.Stride))
			}
		}
		open := "["
		if opposite {
			open = "[^"
		}
		class, _ := syntax.Parse(open+list.String()+"]", syntax.Perl) // ranges of valid runes always parse
		list.Reset()
		for i := 0; i < len(class.Rune); i += 2 {
			add(class.Rune[i], class.Rune[i+1])
		}
		return list.String()
	})
}

// widenClasses spells \w, \d and \s and their opposites in Unicode's classes, where Go means only ASCII.
func widenClasses(expression string) string {
	var wide strings.Builder
	for rest, inClass := expression, false; rest != ""; {
		size := 1
		switch c := rest[0]; {
		case strings.HasPrefix(rest, `\Q`):
			quoted, _, _ := strings.Cut(rest, `\E`)
			size = len(quoted)
		case c == '\\' && len(rest) > 1:
			size = 2
			if class, ok := unicodeClasses[rest[1]]; ok {
				if rest = rest[size:]; inClass {
					wide.WriteString(class())
				} else {
					wide.WriteString("(?-i:[" + class() + "])") // it has all cases, and folding it takes long
				}
				continue
			}
		case inClass && strings.HasPrefix(rest, "[:") && strings.Contains(rest, ":]"):
			size = strings.Index(rest, ":]") + 2
		case inClass:
			inClass = c != ']'
		case c == '[': // a bracket that comes first in a class is a member of it
			inClass, size = true, len(rest)-len(strings.TrimPrefix(strings.TrimPrefix(rest[1:], "^"), "]"))
		}
		wide.WriteString(rest[:size])
		rest = rest[size:]
	}
	return wide.String()
}
