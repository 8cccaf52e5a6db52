package syntax

import (
	"bytes"
	"strings"
)

// The rules by which blocks are blanked.

func goBlocks() *blockRules {
	return &blockRules{
		kindOf: func(header []byte) blockKind {
			if hasSuffix(header, "struct") || hasSuffix(header, "interface") {
				return unknownBlock
			}
			return statements
		},
		defines: func(word []byte) bool { return string(word) == "type" },
		skipString: func(text []byte, i uint32) uint32 {
			if text[i] == '`' {
				return skipPast(text, i+1, size(text), "`")
			}
			return skipString(text, i, size(text))
		},
	}
}

func cBlocks() *blockRules {
	isTypeWord := func(word []byte) bool {
		switch string(word) {
		case "struct", "union", "enum", "class", "namespace", "extern":
			return true
		}
		return false
	}
	return &blockRules{
		kindOf: func(header []byte) blockKind { return kindByPunctuation(header, isTypeWord) },
		defines: func(word []byte) bool {
			return string(word) == "typedef" || string(word) == "using" || string(word) == "class"
		},
		skipString: func(text []byte, i uint32) uint32 {
			const longestDelimiter = 16
			after := text[i+1 : min(size(text), i+2+longestDelimiter)]
			if delimiter, _, found := bytes.Cut(after, []byte("(")); found && hasSuffix(text[:i], "R") {
				return skipPast(text, i, size(text), ")"+string(delimiter)+`"`)
			}
			return skipString(text, i, size(text))
		},
	}
}

func javaBlocks() *blockRules {
	isTypeWord := func(word []byte) bool {
		switch string(word) {
		case "class", "interface", "enum", "record", "module", "new":
			return true
		}
		return false
	}
	return &blockRules{
		kindOf: func(header []byte) blockKind {
			if hasPrefix(header, "throws ") {
				return functionBody
			}
			return kindByPunctuation(header, isTypeWord)
		},
		defines: func(word []byte) bool {
			return string(word) == "class" || string(word) == "private" || string(word) == "public"
		},
		skipString: func(text []byte, i uint32) uint32 {
			if hasPrefix(text[i:], `"""`) {
				return skipEscaped(text, i+3, `"""`)
			}
			return skipString(text, i, size(text))
		},
	}
}

func rustBlocks() *blockRules {
	return &blockRules{
		kindOf: func(header []byte) blockKind {
			if hasPrefix(header, "fn ") || bytes.Contains(header, []byte(" fn ")) {
				return functionBody
			}
			return unknownBlock
		},
		defines: func(word []byte) bool {
			switch string(word) {
			case "fn", "pub", "struct", "enum", "union", "trait", "impl", "type", "mod", "const", "static", "extern", "macro_rules":
				return true
			}
			return false
		},
		skipString: func(text []byte, i uint32) uint32 {
			if start := trimRight(text, 0, i, "#"); hasSuffix(text[:start], "r") {
				return skipPast(text, i+1, size(text), `"`+string(text[start:i]))
			}
			return skipEscaped(text, i+1, `"`)
		},
	}
}

// skipEscaped returns the offset after the first quote from start that no backslash escapes.
func skipEscaped(text []byte, start uint32, quote string) uint32 {
	for i := start; i < size(text); i++ {
		if text[i] == '\\' {
			i++
		} else if hasPrefix(text[i:], quote) {
			return i + uint32(len(quote))
		}
	}
	return size(text)
}

// hasWord reports whether text holds a word for which is returns true.
func hasWord(text []byte, is func(word []byte) bool) bool {
	for i := uint32(0); i < size(text); i++ {
		start := i
		if i = skipWord(text, i, size(text)); i > start && is(text[start:i]) {
			return true
		}
	}
	return false
}

// kindByPunctuation judges a header of C, C++ or Java, where isTypeWord knows the words that start a type or module.
func kindByPunctuation(header []byte, isTypeWord func(word []byte) bool) blockKind {
	if len(header) == 0 {
		return unknownBlock
	}
	if last := header[len(header)-1]; last == '=' || hasSuffix(header, "->") {
		return statements
	} else if last == ',' || last == '{' {
		return unknownBlock
	}
	header = bytes.TrimPrefix(bytes.TrimLeft(header, "{} \t"), []byte("else "))
	before, _, hasParameters := bytes.Cut(header, []byte("("))
	before = before[:trimSpace(before, 0, size(before))]
	name := wordStart(before, size(before))
	switch {
	case hasParameters && name == 0 && len(before) > 0: // "if (a)", or a macro
		return statements
	case !hasWord(before, isTypeWord):
		if hasParameters {
			return functionBody
		}
		return unknownBlock
	case hasParameters && returnsTag(before[:name]):
		return functionBody
	}
	return members
}

// returnsTag reports whether what precedes a name is a return type such as "struct node *", as opposed to the start
// of a type that has an attribute.
func returnsTag(prefix []byte) bool {
	prefix = prefix[:trimSpace(prefix, 0, size(prefix))]
	return hasSuffix(prefix, "*") || hasPrefix(prefix, "static ") && !hasSuffix(prefix, "struct") && !hasSuffix(prefix, "record")
}

func ecmaBlocks() *blockRules {
	return &blockRules{
		kindOf: func(header []byte) blockKind {
			switch rest := bytes.TrimPrefix(bytes.TrimLeft(header, "{} \t"), []byte("else ")); {
			case hasWord(header, isECMATypeWord):
				return members
			case hasSuffix(header, "=>"): // namesArrow has judged the arrow
				return statements
			case isECMAControlWord(rest[:skipWord(rest, 0, size(rest))]) && !bytes.Contains(rest, []byte("function")):
				return unknownBlock // outside a function, its variables are definitions
			case hasSuffix(header, ")"), hasReturnType(header):
				return functionBody
			case bytes.Contains(header, []byte("): ")): // part of a method's return type
				return members
			}
			return unknownBlock
		},
		defines: func(word []byte) bool {
			return string(word) == "type" || string(word) == "exports" || string(word) == "module"
		},
		mentions:    []string{"yield", ".prototype"},
		namesArrow:  namesArrow,
		skipPattern: skipRegularExpression,
		skipString: func(text []byte, i uint32) uint32 {
			if text[i] == '`' {
				return skipEscaped(text, i+1, "`")
			}
			return skipString(text, i, size(text))
		},
	}
}

func isECMATypeWord(word []byte) bool {
	switch string(word) {
	case "class", "interface", "enum", "namespace", "module":
		return true
	}
	return false
}

func isECMAControlWord(word []byte) bool {
	switch string(word) {
	case "if", "for", "while", "switch", "catch":
		return true
	}
	return false
}

// hasReturnType accepts "f(): T" and "f(): T<U>[]", but not "f(): A |", whose brace starts a type.
func hasReturnType(header []byte) bool {
	if !bytes.Contains(header, []byte("): ")) || hasSuffix(header, " is") || hasSuffix(header, " extends") {
		return false
	}
	last := header[len(header)-1]
	return isWordByte(last) || last == '>' || last == ']'
}

// namesArrow reports whether the arrow function whose "=>" is at i may be a definition, and not an argument.
func namesArrow(text []byte, i uint32) bool {
	floor := i - min(i, maxSignature)
	start := trimSpace(text, floor, i)
	if hasSuffix(text[floor:start], ")") {
		start = openingOf(text, span{Start: floor, End: start}, '(')
	} else {
		start = wordStart(text, start)
	}
	before := bytes.TrimSuffix(text[floor:trimSpace(text, floor, start)], []byte("async"))
	before = before[:trimSpace(before, 0, size(before))]
	if callee, isFirst := bytes.CutSuffix(before, []byte("(")); isFirst {
		name := callee[wordStart(callee, size(callee)):]
		return len(name) == 0 || wrapsFunctions(name)
	}
	return !hasSuffix(before, ",")
}

// skipRegularExpression returns the offset after the literal that the slash at i starts, or after the slash.
func skipRegularExpression(text []byte, i uint32) uint32 {
	if before := trimRight(text, 0, i, " \t"); before > 0 && strings.IndexByte("(,=:[!&|?\n", text[before-1]) >= 0 {
		return skipString(text, i, lineEnd(text, i, size(text)))
	}
	return i + 1
}
