package lang

import (
	"bytes"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/syntax"
)

// This file holds what the languages with braces share when they judge a block by its header.

// hasWord reports whether text holds a word for which is returns true.
func hasWord(text []byte, is func(word []byte) bool) bool {
	for i := uint32(0); i < chars.Size(text); i++ {
		start := i
		if i = chars.SkipWord(text, i, chars.Size(text)); i > start && is(text[start:i]) {
			return true
		}
	}
	return false
}

// kindByPunctuation judges a header of C, C++ or Java, where isTypeWord knows the words that start a type or module.
func kindByPunctuation(header []byte, isTypeWord func(word []byte) bool) syntax.BlockKind {
	if len(header) == 0 {
		return syntax.UnknownBlock
	}
	if last := header[len(header)-1]; last == '=' || chars.HasSuffix(header, "->") {
		return syntax.Statements
	} else if last == ',' || last == '{' {
		return syntax.UnknownBlock
	}
	header = bytes.TrimPrefix(bytes.TrimLeft(header, "{} \t"), []byte("else "))
	before, _, hasParameters := bytes.Cut(header, []byte("("))
	before = before[:chars.TrimSpace(before, 0, chars.Size(before))]
	name := chars.WordStart(before, chars.Size(before))
	switch {
	case continuesHeader(header),
		bytes.Count(before, []byte("<")) > bytes.Count(before, []byte(">")), // "Base<void(int)>"
		hasWord(header[bytes.LastIndexByte(header, ')')+1:], isTypeWord):    // "ALIGN(8) struct s"
		return syntax.Members
	case chars.HasPrefix(header, ":") && !hasParameters: // base classes
		return syntax.Members
	case hasParameters && name == 0 && len(before) > 0: // "if (a)", or a macro
		return syntax.Statements
	case !hasWord(before, isTypeWord):
		if hasParameters {
			return syntax.FunctionBody
		}
		return syntax.UnknownBlock
	case hasParameters && returnsTag(before[:name]):
		return syntax.FunctionBody
	}
	return syntax.Members
}

// continuesHeader reports whether a line may be the last of a type's header, and so says nothing of the block's kind.
func continuesHeader(line []byte) bool {
	return chars.HasPrefix(line, "extends ") || chars.HasPrefix(line, "implements ") ||
		chars.HasPrefix(line, "//") || chars.HasPrefix(line, "#") || chars.HasPrefix(line, "__attribute__")
}

// returnsTag reports whether what precedes a name is a return type such as "struct node *", as opposed to the start
// of a type that has an attribute.
func returnsTag(prefix []byte) bool {
	prefix = prefix[:chars.TrimSpace(prefix, 0, chars.Size(prefix))]
	return chars.HasSuffix(prefix, "*") || chars.HasPrefix(prefix, "static ") && !chars.HasSuffix(prefix, "struct") && !chars.HasSuffix(prefix, "record")
}
