// Package walk answers two questions about a folder: which of its files are to be indexed, and which of them may
// have changed since the last time it was asked.
//
// The indexed set is what git would show, narrowed or widened by the rules in docs/files.md. Git is never run.
package walk

import (
	"errors"

	"sindexer/internal/files/secret"
)

// ErrTooManyFiles reports a tree with more files to index than Options.MaxFiles.
var ErrTooManyFiles = errors.New("too many files")

// ErrTooLarge reports a file that is larger than the limit given to ReadFile.
var ErrTooLarge = errors.New("file too large")

// Options says what to list and how. The zero value lists files of any size and number, by scanning.
type Options struct {
	FollowSymlinks bool
	MaxFileSize    int64  // larger files are skipped as TooLarge; 0 means no limit
	MaxFiles       int    // past this, Changes stops with ErrTooManyFiles; 0 means no limit
	Workers        int    // folders read at once; 0 means one per processor
	Watch          bool   // use a watcher where a dependable one exists
	Exclude        string // an absolute folder that is never entered
	// SizeLimit, if set, may raise MaxFileSize for a file with a certain path.
	SizeLimit func(path string, usual int64) int64
}

func (o *Options) tooLarge(path string, size int64) bool {
	return o.MaxFileSize > 0 && size > o.MaxFileSize && (o.SizeLimit == nil || size > o.SizeLimit(path, o.MaxFileSize))
}

// File is a file to index.
type File struct {
	Path string // relative to the root, with forward slashes
	Size int64
	// Stamp differs after any edit. It is 0 when the file changed so recently that another edit could leave
	// the same stamp; only the content can tell then.
	Stamp uint64
}

// Reason says why a file or folder is not indexed.
type Reason string

// The reasons for a skip.
const (
	Ignored          Reason = "ignored"           // an ignore rule matches
	Hidden           Reason = "hidden"            // the name starts with a dot
	SkipList         Reason = "skip_list"         // a folder that shows itself to hold dependencies or build output
	Personal         Reason = "personal"          // a tool's file of one person's settings or history
	Secret           Reason = "secret"            // a name under which credentials are kept
	Symlink          Reason = "symlink"           // a link that is not followed, dangles or loops
	Special          Reason = "special"           // a pipe, socket or device
	TooLarge         Reason = "too_large"         // over Options.MaxFileSize
	Unreadable       Reason = "unreadable"        // the system refused to list or examine it
	NestedRepository Reason = "nested_repository" // another repository or worktree that is not a submodule
)

// Skip is a file, or a whole folder, that is not indexed.
type Skip struct {
	Path   string
	Reason Reason
	Origin Origin
	Dir    bool
	// Size and Stamp are as in File, and set for TooLarge only.
	Size  int64
	Stamp uint64
}

// Listing is the state of the tree, or of the parts of it that may have changed.
type Listing struct {
	// Full says that Files is the whole tree.
	Full bool
	// Scopes are, unless Full, the files and folders that were looked at again, none inside another.
	// Whatever lay at or under a scope and is not in Files is gone.
	Scopes []string
	// Files has no duplicates. A folder's files stand together, sorted by name, ahead of its subfolders.
	Files []File
}

// SecretContent reports whether text is a private key or a credential store, whatever its file is called.
func SecretContent(text []byte) bool { return secret.Content(text) }
