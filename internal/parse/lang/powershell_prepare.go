package lang

import (
	"bytes"

	"sindexer/internal/parse/chars"
)

// simplifyArguments rewrites two common forms of a command's arguments that the grammar lacks: a path that starts with a
// variable loses its "$", and a list of bare words its commas.
func simplifyArguments(text []byte) {
	for line := range bytes.Lines(text) {
		start := 0 // of what may be a command
		for i, c := range line {
			switch c {
			case '(', '{', '|', ';', '=':
				start = i + 1
			case '$':
				rest := line[chars.SkipWord(line, i+1, len(line)):]
				if len(rest) > 1 && (rest[0] == '\\' || rest[0] == '/' && (chars.IsLetter(rest[1]) || rest[1] == '.')) {
					line[i] = '_'
				}
			case ',':
				const longest = 300
				if i-start < longest && endsInBareArgument(bytes.TrimSpace(line[start:i])) {
					line[i] = ' '
				}
			}
		}
	}
}

func endsInBareArgument(command []byte) bool {
	last := bytes.LastIndexByte(command, ' ') + 1
	return last > 0 && (chars.IsLetter(command[0]) || command[0] == '&') && !chars.HasPrefix(command, "class ") &&
		(chars.IsLetter(command[last]) || command[last] == '*') && !bytes.ContainsAny(command[last:], `'"[])}`) &&
		bytes.Count(command, []byte("[")) == bytes.Count(command, []byte("]"))
}
