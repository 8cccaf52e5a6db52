package walk

import (
	"strings"

	"sindexer/internal/files/ignore"
)

// UserIgnoreFile holds the user's rules for every project.
const UserIgnoreFile = "~/.context/" + contextIgnore

// Origin tells the user's own exclusions from the others, since they are lifted in other ways.
type Origin uint8

// The origins of a skip.
const (
	FromProject     Origin = iota // a file of the project, or a built-in rule
	FromUserGit                   // .git/info/exclude or core.excludesFile
	FromUserContext               // UserIgnoreFile
)

// userRules are the user's own exclusions. They are kept apart from the project's, so that no "!" there undoes them.
type userRules struct {
	context *layer
	// git is info/exclude on top of the user's core.excludesFile and, if the repository's configuration names
	// another, on top of that one. Either stack can exclude.
	git [2]*layer
	// excludedBy is set in a folder that these rules exclude, but that was entered all the same.
	excludedBy Origin
}

// excludes returns which of the user's rules excludes an entry, or FromProject if none does.
func (u *userRules) excludes(path string, dir bool) Origin {
	switch verdict := u.context.match(path, dir); {
	case verdict == ignore.Included:
		return FromProject
	case verdict == ignore.Excluded:
		return FromUserContext
	case u.excludedBy != FromProject:
		return u.excludedBy
	case u.git[0].match(path, dir) == ignore.Excluded, u.git[1].match(path, dir) == ignore.Excluded:
		return FromUserGit
	}
	return FromProject
}

// isPersonal reports whether a tool keeps one person's settings or history under this name. Such files often lie
// beside tracked ones, where the rule on hidden names does not reach.
func isPersonal(folder, name string) bool {
	switch name {
	case "CLAUDE.local.md", "mise.local.toml", ".mise.local.toml", ".aider.chat.history.md", ".aider.input.history":
		return true
	case "settings.local.json":
		return strings.HasPrefix(folder, ".")
	case "workspace.xml", "dataSources.local.xml":
		return folder == ".idea"
	}
	return name[0] == '.' && strings.HasSuffix(name, "_history")
}
