package lang

import (
	"bytes"

	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/lex"
)

// blankAppleMacros blanks the macros that annotate Objective-C's declarations, such as NS_SWIFT_NAME(a), and turns
// "typedef NS_ENUM(int, A)" into an enum. Nearly every header has some, so this comes before the first parse.
func blankAppleMacros(text []byte) {
	size := chars.Size(text)
	var first span // the first token of the declaration
	for i := lex.SkipTrivia(text, 0); i < size; i = lex.SkipTrivia(text, i) {
		word := span{Start: i, End: chars.SkipWord(text, i+1, size)}
		if first.Empty() {
			first = word
		}
		switch b := text[i]; {
		case b == '{' && string(first.Of(text)) != "typedef" && !opensObjCType(first.Of(text)) && string(first.Of(text)) != "extern":
			// A body ends at a brace in the first column at the latest, whatever its #if does to the count.
			i, first = lex.SkipGroup(text[:chars.SkipPast(text, i, size, "\n}")], i), span{}
		case b == ';', b == '{', b == '}', string(word.Of(text)) == "@end":
			i, first = max(i+1, word.End), span{}
		case (b == '-' || b == '+' || b == '@') && chars.StartsLine(text, i):
			i, first = word.End, word
		case chars.IsWordByte(b) && isAnnotationName(word.Of(text)):
			if i = blankAnnotation(text, word, first); first == word {
				first = span{}
			}
		default:
			i = lex.SkipToken(text, i)
		}
	}
}

func isAnnotationName(word []byte) bool {
	return chars.IsShouted(word) && bytes.IndexByte(word, '_') >= 0 || chars.HasPrefix(word, "__deprecated")
}

// blankAnnotation blanks a word with its arguments if it is neither a type, a name nor a value, and returns their end.
func blankAnnotation(text []byte, word, first span) uint32 {
	size, name, end := chars.Size(text), word.Of(text), word.End
	if open := chars.TrimLeft(text, end); chars.HasPrefix(text[open:], "(") {
		end = lex.SkipGroup(text[:min(size, open+maxAnnotation)], open)
	}
	next := chars.TrimLeft(text, end)
	before := text[:chars.TrimSpace(text, 0, word.Start)]
	switch {
	case string(first.Of(text)) == "typedef" && end > word.End && (chars.HasSuffix(name, "_ENUM") || chars.HasSuffix(name, "_OPTIONS")):
		nameEnd := chars.TrimSpace(text, word.End, end-1)
		chars.Blank(text[first.Start:max(word.End, chars.WordStart(text, nameEnd))])
		chars.Blank(text[nameEnd:end])
		copy(text[first.Start:], "enum")
	case chars.HasSuffix(before, "="), chars.HasSuffix(before, "|"), chars.HasSuffix(before, "("), chars.HasSuffix(before, ","):
	case isAppleMacro(name), chars.HasSuffix(name, "_EXPORT"), chars.HasSuffix(name, "_EXTERN"), chars.HasSuffix(name, "_INLINE"),
		word == first && (next == size || text[next] == '\n') && !chars.HasPrefix(text[chars.SkipSpace(text, next, size):], "{") && !chars.HasSuffix(before, "{"),
		bytes.IndexByte([]byte("-+"), text[first.Start]) >= 0 && !chars.HasPrefix(text[next:], ":") && !chars.HasSuffix(before, ")"),
		end > word.End && (text[first.Start] == '@' || chars.HasSuffix(before, ")")):
		chars.Blank(text[word.Start:end])
	default:
		return word.End
	}
	return end
}

// maxAnnotation bounds the search for the end of a macro's arguments.
const maxAnnotation = 1000

func isAppleMacro(name []byte) bool {
	prefix, _, _ := bytes.Cut(name, []byte("_"))
	switch string(prefix) {
	case "NS", "CF", "API", "UI", "OBJC", "DEPRECATED", "UNAVAILABLE", "":
		return true
	}
	return false
}
