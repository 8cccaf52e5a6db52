package walk

import (
	"path"
	"path/filepath"
	"strings"

	"sindexer/internal/files/gitconfig"
	"sindexer/internal/files/ignore"
	"sindexer/internal/files/secret"
)

// Forbidden returns a test of the paths below a folder that may not be read even on request: those of secrets and
// personal files, and those that UserIgnoreFile excludes. It is for files that no index lists.
func Forbidden(root string) func(file string) bool {
	var r rules
	top, ok := WorkTree(root)
	if !ok {
		top = root
	}
	r.push(&r.user.context, newGitState(nil).read(gitconfig.ExpandHome(UserIgnoreFile)), "")
	return func(file string) bool {
		folder, name := path.Base(path.Dir(file)), path.Base(file)
		if secret.File(folder, name) || isPersonal(folder, name) || anyName(file, secret.Folder) || anyName(file, isDotGit) {
			return true
		}
		file = strings.TrimPrefix(path.Join(filepath.ToSlash(root[len(top):]), file), "/")
		for at, c := range file {
			if c == '/' && r.user.context.match(file[:at], true) == ignore.Excluded {
				return true
			}
		}
		return r.user.context.match(file, false) == ignore.Excluded
	}
}
