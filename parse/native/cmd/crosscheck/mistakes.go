package main

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"sindexer/parse/grammars"
	"sindexer/parse/treesitter"
)

// shapes says, for the kinds that ctags often gets wrong, what the line of a true definition looks like.
// NAME stands for the tag's name.
var shapes = map[string]string{
	"csharp class":     `\b(class|record)\s+NAME`,                                 // not the T of "where T : class"
	"csharp struct":    `\bstruct\s+NAME`,                                         // likewise
	"javascript class": `\b(class|function)\s+NAME|NAME\s*=\s*(class|function)\b`, // not an object literal
	"kotlin method":    `\bfun\b.*NAME.?\s*\(`,                                    // not a lambda's or a loop's variable
	"lua function":     `\bfunction\s+[\w.:]*NAME\s*\(|NAME\s*=\s*function\s*\(`,  // not any line with the word
	"typescript alias": `\btype\s+NAME\s*(<|=|$)`,                                 // not an imported type
}

// isMistake reports whether a tag is no definition at all.
func isMistake(grammar string, t tag, line []byte) bool {
	if grammar == "tsx" {
		grammar = "typescript"
	}
	if grammar == "bash" && strings.HasSuffix(t.name, "=") { // the empty array of a=()
		return true
	}
	shape, doubted := shapes[grammar+" "+t.kind]
	if !doubted {
		return false
	}
	matched, err := regexp.Match(strings.ReplaceAll(shape, "NAME", regexp.QuoteMeta(t.name)), line)
	return err != nil || !matched // ctags garbles some names into invalid UTF-8
}

// quotedLines returns the lines of s that lie wholly inside a string, heredoc or comment, if s has no syntax error.
func (s source) quotedLines(parser *treesitter.Parser, grammar string) map[int]bool {
	language, err := grammars.Load(grammar)
	if err != nil {
		return nil
	}
	tree, err := parser.Parse(language, s.text)
	if err != nil || tree.HasError() {
		return nil
	}
	wanted := make([]bool, language.SymbolCount())
	for i := range wanted {
		name := language.SymbolName(treesitter.Symbol(i))
		wanted[i] = slices.Contains([]string{"string", "raw_string", "template_string", "heredoc_body"}, name) ||
			strings.HasSuffix(name, "comment") || strings.HasSuffix(name, "string_literal")
	}
	quoted := map[int]bool{}
	for n := range tree.Select(wanted) {
		first, last := s.lineAt(int(n.StartByte())), s.lineAt(int(n.EndByte())-1)
		for line := first + 1; line < last; line++ {
			quoted[line] = true
		}
		// A line that is one string, give or take a comma, counts too.
		if text := s.text[n.StartByte():n.EndByte()]; bytes.Equal(bytes.Trim(s.line(first), " \t,"), text) {
			quoted[first] = true
		}
	}
	return quoted
}
