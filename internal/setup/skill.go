package setup

import (
	_ "embed"
	"strings"
)

const skillFile = "SKILL.md"

//go:embed skill.md
var skill string

// ownMark stands in a file for as long as its owner leaves it to setup.
const ownMark = "sindexer setup rewrites this file"

// skill returns the skill's file, or "" if the client has no skills.
func (f files) skill() string {
	if f.skills == "" {
		return ""
	}
	return join(f.skills, serverName, skillFile)
}

// wholeFile returns a step that writes, renews or removes a file that is all sindexer's, unless the user has made it their own.
func wholeFile(path string, wanted bool, content string, remove bool) step {
	return step{path, wanted, func(text string) (string, error) {
		switch {
		case text != "" && !strings.Contains(text, ownMark):
			return text, nil
		case remove:
			return "", nil
		}
		return strings.ReplaceAll(strings.ReplaceAll(content, "\r\n", "\n"), "\n", lineBreak(text)), nil
	}}
}
