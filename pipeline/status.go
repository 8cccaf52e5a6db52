package pipeline

import (
	"context"
	"errors"
	"slices"

	"sindexer/internal/index/live"
	"sindexer/internal/semantic/remote"
	"sindexer/internal/semantic/vectors"
)

// listedPaths is how many paths of each list a status shows unless it is asked for all.
const listedPaths = 10

// Status describes the index that answers for a folder. It changes nothing.
func (e *Engine) Status(ctx context.Context, path string, options StatusOptions) (status Status, err error) {
	defer shorten(&err)
	for range maxRepairs {
		if status, err = e.statusOnce(ctx, path, options); !isMendable(err) {
			break
		}
	}
	return status, err
}

func (e *Engine) statusOnce(ctx context.Context, path string, options StatusOptions) (Status, error) {
	status := Status{
		State: Idle, Languages: map[string]int{}, Skipped: map[string]Paths{}, Warnings: append([]string{}, e.config.Notices...),
	}
	f, err := e.resolveFolder(path)
	if err != nil {
		return status, err
	}
	root, found := e.rootFor(f.dir)
	if !found {
		if index := e.opened(root); index != nil && index.Failure() != nil {
			status.State, status.Error = Failed, index.Failure().Error()
		}
		return status, nil
	}
	f.placeIn(root)
	index, err := e.open(root)
	if err != nil {
		return status, err
	}
	report, err := index.Report(ctx, options.Drift)
	if err != nil {
		return status, err
	}
	defer report.Snapshot.Release()
	status.Root, status.Freshness = root, report.Freshness
	status.addState(&report)
	status.addFiles(&report, pathLister{f, options.AllPaths}, options.Drift)
	e.addSemantic(&status, index, report.Snapshot)
	return status, nil
}

func (e *Engine) addSemantic(s *Status, index *openIndex, snapshot *live.Snapshot) {
	b, notices, err := e.backendOf(index)
	s.Warnings = append(s.Warnings, notices...)
	if err != nil {
		s.Warnings = append(s.Warnings, err.Error())
	}
	if b == nil {
		return
	}
	if s.State == Completed && (index.handovers.Load() > 0 || b.Busy()) {
		s.State = Indexing
	}
	coverage, err := b.Coverage(snapshot, vectors.Look)
	s.EmbeddingsGenerated, s.VectorsInserted = coverage.Covered, coverage.Covered
	s.Semantic = &SemanticStatus{Model: b.Model.Name(), Service: remote.Public(b.choice.embedding.URL), Missing: coverage.Missing}
	if b.Mirror != nil {
		s.Semantic.Milvus = b.Mirror.ID
	}
	if err = errors.Join(err, b.Failure()); err != nil {
		s.Semantic.Error = err.Error()
	}
}

func (s *Status) addState(report *live.Report) {
	switch {
	case report.Working:
		s.State = Indexing
	case report.Failure != nil:
		s.State, s.Error = Failed, report.Failure.Error()
	case report.Problem != nil:
		s.Warnings = append(s.Warnings, report.Problem.Error()+"; the next search or update repairs it")
	case report.Missing > 0:
		s.Warnings = append(s.Warnings, "indexing stopped before it was complete; the next search or update finishes it")
	default:
		s.State = Completed
	}
	if report.Unsaved != nil && s.State != Failed {
		s.Warnings = append(s.Warnings, "answering from memory: "+report.Unsaved.Error())
	}
}

func (s *Status) addFiles(report *live.Report, lister pathLister, drift bool) {
	skipped := map[string][]string{}
	var notUTF8 []string
	for _, file := range report.Snapshot.Files {
		if _, inside := lister.relative(file.Path); !inside {
			continue
		}
		if file.Skip != "" {
			skipped[string(file.Skip)] = append(skipped[string(file.Skip)], file.Path)
			continue
		}
		s.ProcessedFiles++
		s.TotalChunks += int(file.Chunks)
		s.IndexedBytes += int64(file.Size)
		s.Languages[file.Language]++
		if file.NotUTF8 {
			notUTF8 = append(notUTF8, file.Path)
		}
	}
	s.TotalFiles = s.ProcessedFiles + report.Missing
	if progress := report.Progress; progress.TotalFiles > 0 {
		s.ProcessedFiles, s.TotalFiles, s.TotalChunks = progress.Files, progress.TotalFiles, progress.Chunks
	}
	for _, held := range report.Snapshot.Segments {
		s.IndexBytes += held.Storage.Size()
	}
	for _, skip := range report.Skipped {
		if skip.Dir {
			skip.Path += "/"
		}
		skipped[string(skip.Reason)] = append(skipped[string(skip.Reason)], skip.Path)
	}
	for reason, paths := range skipped {
		if list := lister.list(paths); list.Count > 0 {
			s.Skipped[reason] = list
		}
	}
	if len(notUTF8) > 0 {
		s.NotUTF8 = lister.list(notUTF8)
	}
	if drift {
		s.Drift = &Drift{lister.list(report.Stale), lister.list(report.Absent), lister.list(report.Orphaned)}
	}
}

// pathLister lists indexed paths as seen from a folder.
type pathLister struct {
	folder
	all bool
}

func (l pathLister) list(files []string) Paths {
	paths := []string{}
	for _, file := range files {
		if path, inside := l.relative(file); inside {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	if l.all {
		return Paths{len(paths), paths}
	}
	return Paths{len(paths), paths[:min(len(paths), listedPaths)]}
}
