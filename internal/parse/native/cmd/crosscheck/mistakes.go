package main

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/treesitter"
)

// shapes says, for the kinds that ctags often gets wrong, what the line of a true definition looks like.
// NAME stands for the tag's name.
var shapes = map[string]string{
	"csharp class":     `\b(class|record)\s+NAME`,                                 // not the T of "where T : class"
	"csharp struct":    `\bstruct\s+NAME`,                                         // likewise
	"javascript class": `\b(class|function)\s+NAME|NAME\s*=\s*(class|function)\b`, // not an object literal
	"kotlin method":    `\bfun\b.*NAME.?\s*\(`,                                    // not a lambda's or a loop's variable
	"lua function":     `\bfunction\s+[\w.:]*NAME\s*\(|NAME\s*=\s*function\s*\(`,  // not any line with the word
	"objc class":       `@interface\s+NAME`,                                       // not a word of a method's header
	"objc typedef":     `(\(\s*[*^]\s*NAME\s*\)|\bNAME\s*(;|\[))`,                 // not a block's parameter or an enum's last member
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

// quotedBytes marks the bytes of s that lie in a string, heredoc or comment. It is nil if s has a syntax error.
func (s source) quotedBytes(parser *treesitter.Parser, grammar string) []bool {
	language, err := lang.Named(grammar).Grammar()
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
	quoted := make([]bool, len(s.text))
	for n := range tree.Select(wanted) {
		for i := n.StartByte(); i < n.EndByte(); i++ {
			quoted[i] = true
		}
	}
	return quoted
}

// isQuoted reports whether a tag's name, and the parenthesis after it if there is one, lie in a string or comment.
func (s source) isQuoted(t tag, quoted []bool) bool {
	line := s.line(t.line)
	name := bytes.Index(line, []byte(plain(t.name)))
	if quoted == nil || name < 0 {
		return false
	}
	start := s.starts[t.line-1]
	return quoted[start+name] && quoted[start+max(name, bytes.LastIndexByte(line, '('))]
}
