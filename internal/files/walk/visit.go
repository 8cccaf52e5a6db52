package walk

import (
	"path/filepath"
	"time"

	"sindexer/internal/files/ignore"
	"sindexer/internal/files/secret"
	"sindexer/internal/files/watch"
)

// visit files one entry of f under its files, skips or children. The reader is needed unless e is complete.
func (s *scan) visit(f *folder, e *entry, reader *dirReader, now time.Time) {
	name := e.path[len(f.prefix):]
	if isDotGit(name) {
		f.gitName = name
		return
	}
	if e.kind == kindUnknown && !s.complete(f, e, reader) {
		return
	}
	if e.kind == kindDir {
		s.visitFolder(f, e.path, inside(f.location, name), f.rules.judge(e.path, name, true))
		return
	}
	switch verdict := judgeFile(f, e.path, name); {
	case verdict.reason != "":
		s.skip(f, Skip{Path: e.path, Reason: verdict.reason, Origin: verdict.origin})
	case e.kind == kindSymlink:
		s.visitLink(f, e.path, now)
	case s.complete(f, e, reader):
		if e.hardLinked && e.kind == kindFile && s.watcher != nil {
			s.watchHardLink(f, e)
		}
		s.visitFile(f, e, now)
	}
}

func judgeFile(f *folder, path, name string) decision {
	switch folder := filepath.Base(f.location); {
	case secret.File(folder, name):
		return decision{reason: Secret}
	case isPersonal(folder, name) && f.rules.user.context.match(path, false) != ignore.Included:
		return decision{reason: Personal}
	}
	return f.rules.judge(path, name, false)
}

// complete fills in e's status, and reports whether it could.
func (s *scan) complete(f *folder, e *entry, reader *dirReader) bool {
	if !e.complete {
		status, err := reader.stat(e.path[len(f.prefix):])
		s.accept(f, e, status, err)
	}
	return e.complete
}

func (s *scan) accept(f *folder, e *entry, status status, err error) {
	e.status, e.complete = status, err == nil
	if err != nil && !isGone(err) {
		s.skip(f, Skip{Path: e.path, Reason: Unreadable})
	}
}

// watchHardLink watches the file itself, since its folder hears nothing of a write through another name.
func (s *scan) watchHardLink(f *folder, e *entry) {
	name := e.path[len(f.prefix):]
	location := inside(f.location, name)
	if f.fileWatches == nil {
		f.fileWatches = map[string]watch.Watch{}
	}
	w, _ := s.watch(location) // denied for a file that cannot be read either
	if f.fileWatches[name] = w; w.First {
		s.newHardLink.Store(true)
	}
	if status, err := statPath(location, false); err == nil { // it may have changed before the watch began
		e.status = status
	}
}

func (s *scan) visitFile(f *folder, e *entry, now time.Time) {
	switch {
	case e.kind != kindFile:
		s.skip(f, Skip{Path: e.path, Reason: Special})
	case s.opts.tooLarge(e.path, e.size):
		s.skip(f, Skip{Path: e.path, Reason: TooLarge, Size: e.size, Stamp: e.stamp(now)})
	default:
		f.addFile(File{Path: s.relative(e.path), Size: e.size, Stamp: e.stamp(now)})
		s.files.Add(1)
	}
}

// visitFolder returns the new child, if there is one.
func (s *scan) visitFolder(f *folder, path, location string, verdict decision) *folder {
	if secret.Folder(path[len(f.prefix):]) {
		verdict.reason, verdict.enter = Secret, false
	} else if location == s.opts.Exclude {
		verdict.reason, verdict.enter = SkipList, false
	}
	if verdict.skips() {
		s.skip(f, Skip{Path: path, Reason: verdict.reason, Origin: verdict.origin, Dir: true})
		return nil
	}
	child := &folder{prefix: path + "/", location: location, parentLocation: f.location, rules: f.rules, wanted: verdict.forced}
	child.rules.skipReason, child.rules.user.excludedBy = verdict.reason, verdict.origin
	f.addChild(child)
	return child
}

func (s *scan) skip(f *folder, skip Skip) {
	skip.Path = s.relative(skip.Path)
	f.skips = append(f.skips, skip)
}
