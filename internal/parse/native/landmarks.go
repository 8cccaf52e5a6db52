package native

import (
	"bytes"
	"regexp"
)

// landmarkKinds matches the node types of definitions, calls, strings, comments and errors. It relies on the words
// that grammars have in common, and would rather match too much than too little.
var landmarkKinds = regexp.MustCompile(`(?i)(^|_)(` +
	`definition|declaration|declarator|item|spec|signature|assignment|class|module|method|function|alias|` +
	`(call|invocation|creation|new)(_expression)?|command|` +
	`(string|regex|char|character)(_literal|_expression)?|heredoc(_body)?|nowdoc|` +
	`comment|error)$`)

// landmarks returns the nodes of a tree that the product reads: definitions, calls, strings and comments, every
// name or callee, and errors. It leaves out what two correct scanners may disagree on: a node's depth, the white
// space around it, and how a string or comment is cut into pieces.
func landmarks(src []byte, tree []Entry) []Entry {
	var found []Entry
	for _, e := range tree[min(1, len(tree)):] { // The root only spans the file.
		if !isLandmark(e) {
			continue
		}
		text := bytes.TrimRight(src[e.Start:e.End], whiteSpace)
		e.Depth, e.End = 0, e.Start+uint(len(text))
		e.Start = e.End - uint(len(bytes.TrimLeft(text, whiteSpace)))
		if e.Start < e.End || e.Missing {
			found = append(found, e)
		}
	}
	return found
}

const whiteSpace = " \t\r\n\f\v"

func isLandmark(e Entry) bool {
	return e.Missing || e.Field == "name" || e.Field == "function" || e.Field == "method" ||
		e.Named && landmarkKinds.MatchString(e.Kind)
}
