package lang

import (
	"bytes"
	"slices"
	"strings"

	"sindexer/internal/lazy"
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/lex"
	"sindexer/internal/parse/symbol"
)

// Jest, RSpec, Busted, Pest, Quick, Kotest, ScalaTest and Ginkgo all write a test as a call with a title and a block.
// No grammar knows such a call from any other, so one reader serves every language.
var (
	groupCalls = strings.Fields("describe context suite feature group given when shared_examples shared_examples_for shared_context " +
		"fdescribe xdescribe Describe Context When DescribeTable")
	testCalls = strings.Fields("it test specify scenario example should then fit xit xtest It Specify Run property")

	// testCall matches what may stand before a title, such as "RSpec.describe " or "it.each".
	testCall = lazy.Regexp(`^(?:var _ = |await )?([\w.]+)`)
	// afterTitle matches what leads from a title to a block.
	afterTitle = lazy.Regexp(`^(?:(?:\.\w+)?\)?\s*(?:\{|do\b|in\b|should\b|when\b|must\b|can\b|- ?\{|>>)|(?:\.\w+)?,(?s:.*?)(?:\{|=>|\bdo\b|\bfunction\b))`)
)

// TestBlocks returns, in order, the tests and groups of tests in a file of tests that are calls and no declarations.
// Each is named by its title, and ends where the indentation says. They are not stored, and do not shape chunks.
func TestBlocks(text []byte, regions Regions) (blocks []symbol.Definition) {
	type openBlock struct{ index, indent int }
	var open []openBlock
	lastEnd, headerEnd := 0, 0
	for start := 0; start < len(text); start = chars.LineEnd(text, start, len(text)) + 1 {
		at, end := int(chars.TrimLeft(text, uint32(start))), chars.TrimSpace(text, start, chars.LineEnd(text, start, len(text)))
		if at >= end {
			continue
		}
		isCode := at >= headerEnd && regions.At(start-1) == lex.Code && regions.At(at) != lex.Comment
		closes := strings.IndexByte("})]", text[at]) >= 0 || string(chars.WordAt(text, uint32(at), uint32(end)).Of(text)) == "end"
		goesOn := (closes || text[at] == '{') && strings.IndexByte("{([", text[end-1]) >= 0
		for n := len(open); isCode && n > 0 && open[n-1].indent >= at-start; n-- {
			if isOwn := open[n-1].indent == at-start; isOwn && goesOn {
				break
			} else if isOwn && closes {
				lastEnd = end
			}
			blocks[open[n-1].index].Span.End, open = uint32(lastEnd), open[:n-1]
		}
		if isCode {
			if block, ok := readTestBlock(text, regions, at); ok {
				if block.Parent = symbol.NoParent; len(open) > 0 {
					block.Parent = int32(open[len(open)-1].index)
				}
				open, blocks, headerEnd = append(open, openBlock{len(blocks), at - start}), append(blocks, block), int(block.Name.End)
			}
		}
		lastEnd = end
	}
	for _, o := range open {
		blocks[o.index].Span.End = uint32(lastEnd)
	}
	return blocks
}

// readTestBlock reads the header of a block that starts at an offset.
func readTestBlock(text []byte, regions Regions, start int) (block symbol.Definition, ok bool) {
	const longestHeader, longestTable = 400, 8000
	at, end := start, min(start+longestHeader, len(text))
	block.Kind, block.Traits = symbol.Function, symbol.Test
	if text[at] != '"' { // otherwise the title comes first, as in "a stack" should "pop" in {
		call := text[at:chars.TrimRight(text, at, at+len(testCall().Find(text[at:min(at+longestHeader/8, end)])), ".")]
		parts := strings.Split(string(call[bytes.LastIndexByte(call, ' ')+1:]), ".")
		if slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(groupCalls, part) }) {
			block.Kind = symbol.Module
		} else if !slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(testCalls, part) }) {
			return block, false
		}
		at += len(call)
		switch last := parts[len(parts)-1]; {
		case last == "each" || last == "for" || last == "skipIf" || last == "runIf":
			at = skipArguments(text, regions, at, min(at+longestTable, len(text)))
			end = min(at+longestHeader, len(text))
		case len(parts) > 1 && !slices.Contains(testCalls, last) && !slices.Contains(groupCalls, last) && !isTestModifier(last):
			return block, false
		}
		if at = chars.SkipSpace(text, at, end); at < end && text[at] == '(' {
			at = chars.SkipSpace(text, at+1, end)
		}
	}
	for ok = false; at < end; {
		verb := chars.SkipWord(text, at, end)
		switch word := string(text[at:verb]); {
		case word == "should" || word == "must" || word == "can":
			at = chars.SkipSpace(text, verb, end)
		case ok:
			return block, true
		}
		after := lex.SkipString(text, at, end)
		switch {
		case at < end && strings.IndexByte("\"'`", text[at]) >= 0:
			block.Name = symbol.Span{Start: uint32(at + 1), End: uint32(max(after-1, at+1))}
		case ok || at == end || block.Kind != symbol.Module || !chars.IsUpper(text[at]):
			return block, ok
		default: // a group may be named by the class that it tests
			for after = at; after < end && (chars.IsWordByte(text[after]) || text[after] == ':'); {
				after++
			}
			block.Name = symbol.Span{Start: uint32(at), End: uint32(after)}
		}
		if block.Name.Empty() || bytes.IndexByte(block.Name.Of(text), '\n') >= 0 || !afterTitle().Match(text[after:end]) {
			return block, false
		}
		lineEnd := uint32(chars.LineEnd(text, after, end))
		block.Span = symbol.Span{Start: uint32(start), End: lineEnd}
		block.Signature = symbol.Span{Start: uint32(start), End: uint32(after)}
		at, ok = chars.SkipSpace(text, after, int(lineEnd)), true
	}
	return block, ok
}

func isTestModifier(word string) bool {
	return slices.Contains([]string{"only", "skip", "todo", "concurrent", "sequential", "serial", "parallel", "fails", "failing", "fixme"}, word)
}

// skipArguments returns the offset after the arguments or the template string at an offset.
func skipArguments(text []byte, regions Regions, at, end int) int {
	for depth := 0; at < end; at++ {
		if c := text[at]; c == '`' && depth == 0 {
			return chars.SkipPast(text, at+1, end, "`")
		} else if (c == '(' || c == ')') && regions.At(at) == lex.Code {
			if depth += 1 - 2*int(c-'('); depth <= 0 {
				return at + 1
			}
		}
	}
	return end
}
