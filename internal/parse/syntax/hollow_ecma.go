package syntax

import (
	"bytes"
	"strings"
)

func ecmaBlocks() *blockRules {
	return &blockRules{
		kindOf: func(header []byte) blockKind {
			switch rest := bytes.TrimPrefix(bytes.TrimLeft(header, "{} \t"), []byte("else ")); {
			case hasWord(header, isECMATypeWord), continuesHeader(header):
				return members
			case hasPrefix(bytes.TrimLeft(header, "{ "), "catch("): // with no "}" before it, it may be a method
				return members
			case hasSuffix(header, "=>"): // namesArrow has judged the arrow
				return statements
			case isECMAControlWord(rest[:skipWord(rest, 0, size(rest))]) && !bytes.Contains(rest, []byte("function")):
				return unknownBlock // outside a function, its variables are definitions
			case hasSuffix(header, ")"), hasReturnType(header):
				return functionBody
			case bytes.Contains(header, []byte("):")): // part of a method's return type
				return members
			}
			return unknownBlock
		},
		defines: func(word []byte) bool {
			switch string(word) {
			case "type", "exports", "function", "async", "abstract":
				return true
			}
			return isECMATypeWord(word)
		},
		mentions:    []string{"yield", ".prototype", " exports."},
		namesArrow:  namesArrow,
		skipPattern: skipRegularExpression,
		skipString:  skipQuoted,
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
	if !bytes.Contains(header, []byte("):")) || hasSuffix(header, " is") || hasSuffix(header, " extends") {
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
	before := text[:trimRight(text, 0, i, " \t")]
	if len(before) > 0 && strings.IndexByte("(,=:[!&|?\n", before[len(before)-1]) >= 0 ||
		hasSuffix(before, "return") || hasSuffix(before, "=>") {
		return skipQuoted(text, i)
	}
	return i + 1
}
