package setup

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlFormat is Codex's config.toml.
type tomlFormat struct{ section string }

func (tomlFormat) decode(text string) (table, error) {
	root := table{}
	err := toml.Unmarshal([]byte(text), &root)
	if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := placed.Position()
		err = fmt.Errorf("line %d: %w", line, err)
	}
	return root, err
}

func (f tomlFormat) add(text, command string) string {
	return appendBlock(text, fmt.Sprintf("[%s.%s]\ncommand = %s\nargs = [%s]", f.section, serverName, quote(command), quote(serverVerb)))
}

func (f tomlFormat) setCommand(text, command string) string {
	for _, s := range f.statementsOfEntry(text) {
		if slices.Equal(s.key[2:], []string{"command"}) && s.value.Length > 0 {
			return text[:s.value.Offset] + quote(command) + text[s.value.Offset+s.value.Length:]
		}
	}
	return text
}

func (f tomlFormat) remove(text string) string {
	for _, s := range slices.Backward(f.statementsOfEntry(text)) {
		text = cutBlock(text, s.start, s.end)
	}
	return text
}

// statement is a table's header, or a key and its value.
type statement struct {
	// key starts at the top of the document.
	key        []string
	start, end int
	value      unstable.Range
}

// statementsOfEntry returns, in order, the statements that make up sindexer's entry.
func (f tomlFormat) statementsOfEntry(text string) (statements []statement) {
	var parser unstable.Parser
	var header []string
	for parser.Reset([]byte(text)); parser.NextExpression(); {
		node := parser.Expression()
		var s statement
		for keys := node.Key(); keys.Next(); {
			key := keys.Node()
			s.key, s.start, s.end = append(s.key, string(key.Data)), int(key.Raw.Offset), int(key.Raw.Offset)
		}
		if node.Kind == unstable.KeyValue {
			s.key, s.end, s.value = slices.Concat(header, s.key), int(node.Raw.Offset+node.Raw.Length), node.Value().Raw
		} else {
			header = s.key
		}
		if len(s.key) >= 2 && s.key[0] == f.section && s.key[1] == serverName {
			statements = append(statements, s)
		}
	}
	return statements
}
