package walk

import (
	"iter"
	"slices"
	"strings"

	"sindexer/internal/files/watch"
)

// folder is a node of the scanned tree. It keeps its rules, so that one entry can be judged again by itself.
type folder struct {
	prefix   string // of the paths in it, relative to the work tree: empty, or ending in a slash
	location string // absolute, with symlinks resolved
	rules    rules
	// parentLocation is that of the folder that lists it, which for a followed link is not the one above location.
	parentLocation string
	// wanted says that a "!" asks for it, and linked that a followed symlink leads to it.
	wanted, linked bool
	// judgedWhole says that any change in it may make it a folder of output, or stop it being one.
	judgedWhole bool
	// closed is why the folder turned out to be skipped once it was looked into.
	closed Reason
	// separate says that it is the top of a repository other than the root's or a submodule.
	separate bool
	// gitName is that of its ".git", if it has had one.
	gitName string

	files    []File // sorted
	skips    []Skip
	children []*folder // sorted by prefix

	watch       watch.Watch
	fileWatches map[string]watch.Watch // by name, for files that have other names too
}

// path is the folder's own path, relative to the work tree.
func (f *folder) path() string { return strings.TrimSuffix(f.prefix, "/") }

// all yields f and every folder under it, each before its children.
func (f *folder) all() iter.Seq[*folder] {
	return func(yield func(*folder) bool) {
		for stack := []*folder{f}; f != nil && len(stack) > 0; {
			next := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			if !yield(next) {
				return
			}
			for _, child := range slices.Backward(next.children) {
				stack = append(stack, child)
			}
		}
	}
}

// appendFiles appends the files in and under f.
func (f *folder) appendFiles(files []File) []File {
	for next := range f.all() {
		files = append(files, next.files...)
	}
	return files
}

func (f *folder) searchChild(prefix string) (position int, found bool) {
	return slices.BinarySearchFunc(f.children, prefix, func(c *folder, prefix string) int {
		return strings.Compare(c.prefix, prefix)
	})
}

func (f *folder) searchFile(path string) (position int, found bool) {
	return slices.BinarySearchFunc(f.files, path, func(file File, path string) int {
		return strings.Compare(file.Path, path)
	})
}

// child returns the named subfolder, or nil.
func (f *folder) child(name string) *folder {
	if i, found := f.searchChild(f.prefix + name + "/"); found {
		return f.children[i]
	}
	return nil
}

func (f *folder) addChild(child *folder) {
	i, _ := f.searchChild(child.prefix)
	f.children = slices.Insert(f.children, i, child)
}

func (f *folder) addFile(file File) {
	i := len(f.files)
	if i > 0 && f.files[i-1].Path > file.Path {
		i, _ = f.searchFile(file.Path)
	}
	f.files = slices.Insert(f.files, i, file)
}

// detach takes the named entry, whose path from the root is rel, out of f. It returns it in a folder of its own.
func (f *folder) detach(name, rel string) *folder {
	removed := &folder{watch: f.fileWatches[name]}
	delete(f.fileWatches, name)
	f.skips = slices.DeleteFunc(f.skips, func(skip Skip) bool { return skip.Path == rel })
	if i, found := f.searchFile(rel); found {
		removed.files = []File{f.files[i]}
		f.files = slices.Delete(f.files, i, i+1)
	}
	if i, found := f.searchChild(f.prefix + name + "/"); found {
		removed.children = []*folder{f.children[i]}
		f.children = slices.Delete(f.children, i, i+1)
	}
	return removed
}

// unwatch removes the watches in and under f.
func (f *folder) unwatch(watcher watch.Watcher) {
	for next := range f.all() {
		watcher.Remove(next.watch)
		for _, w := range next.fileWatches {
			watcher.Remove(w)
		}
	}
}
