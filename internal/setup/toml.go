package setup

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlFormat is Codex's config.toml. It edits only the entry, where every key is a bare word.
type tomlFormat struct{}

// entryDepth is the number of keys that lead to a server's entry.
const entryDepth = 2

func (tomlFormat) decode(text string) (table, error) {
	root := table{}
	err := toml.Unmarshal([]byte(text), &root)
	if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := placed.Position()
		err = fmt.Errorf("line %d: %w", line, err)
	}
	return root, err
}

func (tomlFormat) set(text string, at keys, literal string) string {
	// A new key follows the last statement of the innermost table that can hold it.
	var last *statement
	for _, s := range statementsUnder(text, at[:entryDepth]) {
		if slices.Equal(s.key, at) && s.value > 0 {
			return text[:s.value] + literal + text[s.end:]
		}
		if len(s.header) < len(at) && startsWith(at, s.header) && (last == nil || len(s.header) >= len(last.header)) {
			last = &s
		}
	}
	line := func(header keys) string { return strings.Join(at[len(header):], ".") + " = " + literal }
	if last == nil {
		return appendBlock(text, "["+strings.Join(at[:entryDepth], ".")+"]\n"+line(at[:entryDepth]))
	}
	end := len(strings.TrimRight(text[:lineEnd(text, last.end)], "\r\n"))
	return text[:end] + lineBreak(text) + line(last.header) + text[end:]
}

// extend adds at the front, since a comma may follow any item.
func (tomlFormat) extend(text string, at keys, literal string) string {
	for _, s := range statementsUnder(text, at) {
		if s.value > 0 {
			return text[:s.value+1] + literal + "," + text[s.value+1:]
		}
	}
	return text
}

func (tomlFormat) unset(text string, at keys) string {
	for _, s := range slices.Backward(statementsUnder(text, at)) {
		text = cutBlock(text, s.start, s.end)
	}
	return text
}

func startsWith(whole, start keys) bool {
	return len(whole) >= len(start) && slices.Equal(whole[:len(start)], start)
}

// statement is a table's header, or a key and its value.
type statement struct {
	// key, and header for the table that it stands in, start at the top of the document.
	key, header keys
	start, end  int
	// value is where the value starts, or 0 for a header.
	value int
}

// statementsUnder returns, in order, the statements that make up a value.
func statementsUnder(text string, at keys) (statements []statement) {
	var parser unstable.Parser
	var header keys
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		node := parser.Expression()
		var s statement
		for parts := node.Key(); parts.Next(); {
			key := parts.Node()
			s.key, s.start, s.end = append(s.key, string(key.Data)), int(key.Raw.Offset), int(key.Raw.Offset+key.Raw.Length)
		}
		if node.Kind == unstable.KeyValue {
			s.value = len(text) - len(strings.TrimLeft(text[s.end:], " \t="))
			s.key, s.end = header.to(s.key...), int(node.Raw.Offset+node.Raw.Length)
		} else {
			header = s.key
		}
		if s.header = header; startsWith(s.key, at) {
			statements = append(statements, s)
		}
	}
	return statements
}
