package syntax

import (
	"bytes"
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
			return skipQuoted(text, i)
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
			return skipQuoted(text, i)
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
			switch string(word) {
			case "class", "interface", "enum", "abstract", "private", "public":
				return true
			}
			return false
		},
		skipString: func(text []byte, i uint32) uint32 {
			if hasPrefix(text[i:], `"""`) {
				return skipEscaped(text, i+3, `"""`)
			}
			return skipQuoted(text, i)
		},
	}
}

func rustBlocks() *blockRules {
	return &blockRules{
		kindOf: func(header []byte) blockKind {
			// Where a type's header has a "fn", that is among its parameters.
			if before, _, found := bytes.Cut(header, []byte(" fn ")); hasPrefix(header, "fn ") || found && !bytes.ContainsAny(before, "<:") {
				return functionBody
			}
			return unknownBlock
		},
		defines: func(word []byte) bool {
			switch string(word) {
			case "fn", "pub", "struct", "enum", "union", "trait", "impl", "type", "mod", "const", "static", "extern", "macro_rules",
				"async":
				return true
			}
			return false
		},
		mentions: []string{"unsafe fn ", "unsafe impl", "unsafe trait ", ")] "},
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
	case continuesHeader(header),
		bytes.Count(before, []byte("<")) > bytes.Count(before, []byte(">")), // "Base<void(int)>"
		hasWord(header[bytes.LastIndexByte(header, ')')+1:], isTypeWord):    // "ALIGN(8) struct s"
		return members
	case hasPrefix(header, ":") && !hasParameters: // base classes
		return members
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

// continuesHeader reports whether a line may be the last of a type's header, and so says nothing of the block's kind.
func continuesHeader(line []byte) bool {
	return hasPrefix(line, "extends ") || hasPrefix(line, "implements ") ||
		hasPrefix(line, "//") || hasPrefix(line, "#") || hasPrefix(line, "__attribute__")
}

// returnsTag reports whether what precedes a name is a return type such as "struct node *", as opposed to the start
// of a type that has an attribute.
func returnsTag(prefix []byte) bool {
	prefix = prefix[:trimSpace(prefix, 0, size(prefix))]
	return hasSuffix(prefix, "*") || hasPrefix(prefix, "static ") && !hasSuffix(prefix, "struct") && !hasSuffix(prefix, "record")
}
