package walk

import (
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"sindexer/internal/files/ignore"
)

// Judge applies a root's rules to paths that need not exist, such as those of an earlier commit or of a patch.
// It is for one goroutine. Paths are relative to the root, with forward slashes.
type Judge struct {
	scan scan
	// folders holds nil for one that is excluded.
	folders map[string]*folder
}

// NewJudge returns the judge of a root, an absolute path.
func NewJudge(root string) *Judge {
	j := &Judge{scan: scan{git: newGitState(nil)}}
	j.scan.root = newRoot(filepath.Clean(root), j.scan.git)
	j.scan.root.rules.repository = &repository{everything: true}
	j.folders = map[string]*folder{".": j.withRules(j.scan.root)}
	return j
}

// Admits reports whether a file would be listed if git tracked it.
func (j *Judge) Admits(file string) bool {
	if !fs.ValidPath(file) || !filepath.IsLocal(file) || anyName(file, isDotGit) {
		return false
	}
	f, name := j.folder(path.Dir(file)), path.Base(file)
	return f != nil && judgeFile(f, f.prefix+name, name).reason == ""
}

// GitIgnores reports whether a .gitignore matches a file, or a folder on the way to it.
func (j *Judge) GitIgnores(file string) bool {
	for isDir := false; file != "."; file, isDir = path.Dir(file), true {
		if f := j.folder(path.Dir(file)); f != nil && f.rules.git.match(f.prefix+path.Base(file), isDir) == ignore.Excluded {
			return true
		}
	}
	return false
}

func (j *Judge) folder(dir string) *folder {
	f, known := j.folders[dir]
	if known {
		return f
	}
	const deepest = 200
	if strings.Count(dir, "/") > deepest {
		return nil
	}
	if parent, name := j.folder(path.Dir(dir)), path.Base(dir); parent != nil {
		own := parent.prefix + name
		f = j.withRules(j.scan.visitFolder(parent, own, inside(parent.location, name), parent.rules.judge(own, name, true)))
	}
	j.folders[dir] = f
	return f
}

func (j *Judge) withRules(f *folder) *folder {
	if f != nil {
		f.rules.pushFolder(f.prefix, func(name string) []byte { return j.scan.git.readIgnoreFile(f.location, name) })
	}
	return f
}
