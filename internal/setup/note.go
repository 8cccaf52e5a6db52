package setup

import (
	"errors"
	"strings"
)

const noteStart, noteEnd = "<!-- sindexer:start -->", "<!-- sindexer:end -->"

// advice is for a client's subagents, which do not see a server's instructions.
const advice = "To find code, use the sindexer MCP tools before grep or reading whole files.\n" +
	"`search_code` takes a question, an identifier or an error message; `find_symbol` and `find_references` take a name;\n" +
	"`get_chunk` reads `path:line`; `explore` maps a folder; `review_changes` says what an edit touches.\n" +
	"Without those tools, run `sindexer search --human \"QUERY\"`. Results include every saved edit.\n"

const note = noteStart + "\n## Code search\n\n" + advice + noteEnd

// editNote adds or removes the note. One that is there already stays as its owner has worded it.
func editNote(text string, remove bool) (string, error) {
	start, end := strings.Index(text, noteStart), strings.Index(text, noteEnd)
	switch found := start >= 0 || end >= 0; {
	case found && (start < 0 || end < start):
		return "", errors.New("only one end of the sindexer note is left; delete the rest of it by hand")
	case found && remove:
		return cutBlock(text, start, end), nil
	case found || remove:
		return text, nil
	}
	return appendBlock(text, note), nil
}
