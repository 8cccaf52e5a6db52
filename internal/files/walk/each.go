package walk

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"sindexer/internal/files/secret"
)

// Found is a file that [Each] has come upon, or a folder that it does not enter. It is valid during the visit.
type Found struct {
	// Path starts as the caller spelled it.
	Path string
	// InProject is the path from the top of its work tree, or else from the given folder, with forward slashes.
	// Folders above that must not decide how it is masked, as one named "tests" would.
	InProject string
	// Named says that the caller gave this very path.
	Named bool
	// Secret says that the name is one under which credentials are kept.
	Secret bool
	// Err is why the path could not be listed or examined.
	Err error

	location string     // absolute, with forward slashes
	folder   *dirReader // that holds the file, if it is still open
}

// Open opens the file. One that was named may be of any kind, such as a pipe.
func (f *Found) Open() (io.ReadSeekCloser, error) {
	if f.Named {
		return os.Open(f.Path)
	}
	return openListed(f.folder, f.location)
}

// Each visits the files that ripgrep would search under some paths, in no order and without remembering them. No path
// stands for the working folder. Each of the workers asks newVisitor for a function of its own.
func Each(ctx context.Context, paths []string, choice *Choice, workers int, newVisitor func() func(*Found)) {
	q := &queue{}
	q.changed.L = &q.mu
	rules := newChooser(choice)
	if len(paths) == 0 {
		q.tasks = append(q.tasks, rules.taskFor(".", ""))
	}
	for _, path := range slices.Backward(paths) {
		q.tasks = append(q.tasks, rules.taskFor(path, strings.TrimSuffix(path, string(filepath.Separator))+string(filepath.Separator)))
	}
	q.unfinished = len(q.tasks)
	var group sync.WaitGroup
	for range workers {
		group.Go(func() {
			w := &eachWorker{queue: q, chooser: rules, visit: newVisitor()}
			for t, ok := q.take(); ok; t, ok = q.take() {
				if ctx.Err() == nil {
					w.run(ctx, &t)
				}
				q.finish()
			}
		})
	}
	group.Wait()
}

// task is a folder to list, or else some files to visit.
type task struct {
	// shown and prefix are how the paths and the locations in the folder start.
	shown, prefix string
	// top is where in a location the path in the project starts.
	top   int
	rules ignoreFiles
	files []Found
}

func (c *chooser) taskFor(path, shown string) task {
	found := Found{Path: path, Named: true}
	info, err := os.Stat(path)
	if found.Err = err; err != nil {
		return task{files: []Found{found}}
	}
	given := path
	if !filepath.IsAbs(path) {
		given = inside(c.workingFolder, path)
	}
	resolved, err := filepath.EvalSymlinks(given)
	if err != nil { // a pipe that the shell has made
		resolved = given
	}
	top := resolved
	if !info.IsDir() {
		top = filepath.Dir(resolved)
	}
	if workTree, ok := WorkTree(top); ok {
		top = workTree
	}
	found.location, top = filepath.ToSlash(resolved), folderPrefix(top)
	found.InProject = strings.TrimPrefix(found.location, top)
	found.Secret = isSecretPath(given, info.IsDir()) || isSecretPath(resolved, info.IsDir())
	if !info.IsDir() || found.Secret {
		return task{files: []Found{found}}
	}
	prefix := folderPrefix(resolved)
	return task{shown: shown, prefix: prefix, top: len(top), rules: c.above(prefix)}
}

// folderPrefix returns how the locations in a folder start.
func folderPrefix(folder string) string {
	return strings.TrimSuffix(filepath.ToSlash(folder), "/") + "/"
}

func isSecretPath(path string, dir bool) bool {
	path = filepath.Clean(path)
	return slices.ContainsFunc(strings.Split(filepath.ToSlash(path), "/"), secret.Folder) ||
		!dir && secret.File(filepath.Base(filepath.Dir(path)), filepath.Base(path))
}

// queue hands out the newest task first, which keeps it short.
type queue struct {
	mu         sync.Mutex
	changed    sync.Cond
	tasks      []task
	unfinished int
	// idle is how many more workers wait than there are tasks.
	idle atomic.Int32
}

func (q *queue) add(t task) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.tasks, q.unfinished = append(q.tasks, t), q.unfinished+1
	if q.idle.Load() > 0 {
		q.idle.Add(-1)
		q.changed.Signal()
	}
}

func (q *queue) take() (t task, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.tasks) == 0 {
		if q.unfinished == 0 {
			return t, false
		}
		q.idle.Add(1)
		q.changed.Wait()
	}
	t, q.tasks = q.tasks[len(q.tasks)-1], q.tasks[:len(q.tasks)-1]
	return t, true
}

func (q *queue) finish() {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.unfinished--; q.unfinished == 0 {
		q.changed.Broadcast()
	}
}

type eachWorker struct {
	*queue
	*chooser
	visit  func(*Found)
	reader dirReader
	files  []Found
}

func (w *eachWorker) run(ctx context.Context, t *task) {
	files, folder := t.files, (*dirReader)(nil)
	if entries, isKnown := w.Guide.Load().list(t.prefix); files == nil && isKnown {
		files = w.sort(t, entries, nil)
	} else if files == nil {
		entries, err := w.reader.list(filepath.FromSlash(t.prefix), t.prefix)
		if err != nil {
			w.visit(&Found{Path: filepath.Clean(t.shown), Err: err})
			return
		}
		defer w.reader.close()
		files, folder = w.sort(t, entries, &w.reader), &w.reader
	}
	for i := 0; i < len(files) && ctx.Err() == nil; i++ {
		if half := (i + len(files) + 1) / 2; half < len(files) && w.idle.Load() > 0 {
			w.add(task{files: slices.Clone(files[half:])})
			files = files[:half]
		}
		files[i].folder = folder
		w.visit(&files[i])
	}
}

// sort makes a task of each folder that is chosen among some entries, and returns the chosen files. The entries come
// from an open folder, or else from the guide.
func (w *eachWorker) sort(t *task, entries []entry, folder *dirReader) []Found {
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(e entry) bool { return e.path[len(t.prefix):] == name })
	}
	if has(dotGit) {
		t.top = len(t.prefix)
	}
	rules := w.within(t.rules, t.prefix, has)
	parent, guide, now := filepath.Base(t.prefix), w.Guide.Load(), time.Now()
	w.files = w.files[:0]
	kindOf := func(e *entry) kind {
		status, _ := statPath(filepath.FromSlash(e.path), false) // one that is gone stays unknown
		return status.kind
	}
	for _, e := range entries {
		name := e.path[len(t.prefix):]
		if e.kind == kindUnknown {
			e.kind = kindOf(&e)
		}
		found, dir := Found{Path: t.shown + name, InProject: e.path[t.top:], location: e.path}, e.kind == kindDir
		switch {
		case !dir && e.kind != kindFile, !w.takes(&rules, &found, name, dir):
		case folder == nil && !dir && !e.complete && kindOf(&e) != kindFile:
		case dir && !secret.Folder(name):
			w.add(task{shown: found.Path + string(filepath.Separator), prefix: e.path + "/", top: t.top, rules: rules})
		case dir || !guide.knows(folder, &e, name, now):
			found.Secret = dir || secret.File(parent, name)
			w.files = append(w.files, found)
		}
	}
	return w.files
}
