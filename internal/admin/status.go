package admin

import (
	"context"
	"errors"
	"math"

	"sindexer/internal/index/live"
	"sindexer/internal/roots"
	"sindexer/internal/semantic/vectors"
)

// State is the condition of an index.
type State string

// The states.
const (
	Idle      State = "idle" // never indexed, or stopped before it was complete
	Indexing  State = "indexing"
	Completed State = "completed"
	Failed    State = "failed"
)

// Status describes the index that answers for a folder.
type Status struct {
	State          State `json:"status"`
	TotalFiles     int   `json:"total_files"`
	ProcessedFiles int   `json:"processed_files"`
	TotalChunks    int   `json:"total_chunks"`
	// EmbeddingsGenerated and VectorsInserted count the chunks that have vectors.
	EmbeddingsGenerated int `json:"embeddings_generated"`
	VectorsInserted     int `json:"vectors_inserted"`
	// Root is the indexed folder, which may enclose the one asked about.
	Root string `json:"root,omitempty"`
	// Error is the cause when State is Failed.
	Error        string `json:"error,omitempty"`
	IndexedBytes int64  `json:"indexed_bytes"`
	IndexBytes   int64  `json:"index_bytes"`
	// SharedBytes is the part of IndexBytes that is on disk only once for this and other checkouts.
	SharedBytes int64 `json:"shared_bytes,omitempty"`
	// GraphMissing counts the files of code that the next call about references has to parse first.
	GraphMissing int `json:"graph_missing,omitempty"`
	// Languages counts the indexed files of each language.
	Languages map[string]int `json:"languages"`
	// Skipped lists what is not indexed, by reason. A folder's path ends in a slash.
	Skipped map[string]Paths `json:"skipped"`
	// NotUTF8 lists the files that are indexed although some of their bytes are not text.
	NotUTF8 Paths `json:"not_utf8,omitzero"`
	// Semantic is set if the index has a model.
	Semantic *SemanticStatus `json:"semantic,omitempty"`
	// Freshness says how changes are noticed: by watching, or by scanning and why.
	Freshness string   `json:"freshness,omitempty"`
	Drift     *Drift   `json:"drift,omitempty"`
	Warnings  []string `json:"warnings"`
}

// SemanticStatus describes an index's model and vectors.
type SemanticStatus struct {
	Model string `json:"model"`
	// Service is the URL of the embedding service, or empty for a local model.
	Service string `json:"service,omitempty"`
	// Milvus is the URL and the name of the collection, if there is one.
	Milvus string `json:"milvus,omitempty"`
	// Missing counts the chunks that have no vector yet.
	Missing int `json:"missing"`
	// SecondsLeft estimates how long those take, once some have been timed.
	SecondsLeft int `json:"seconds_left,omitempty"`
	// Error is why this process's last work on the vectors failed.
	Error string `json:"error,omitempty"`
}

// Drift is how the stored index differs from the files as they are now.
type Drift struct {
	Stale    Paths `json:"stale"`    // indexed with other content
	Missing  Paths `json:"missing"`  // not indexed yet
	Orphaned Paths `json:"orphaned"` // indexed, but gone or now skipped
}

// StatusOptions adjust Engine.Status.
type StatusOptions struct {
	// Drift compares the index with the files.
	Drift bool
	// AllPaths lists every path, where otherwise only the first few of each list are given.
	AllPaths bool
}

// StatusOf describes the index that answers for a folder. It changes nothing.
func StatusOf(ctx context.Context, registry *roots.Registry, path string, options StatusOptions) (status Status, err error) {
	for range roots.MaxRepairs {
		if status, err = statusOnce(ctx, registry, path, options); !roots.IsMendable(err) {
			break
		}
	}
	return status, err
}

func statusOnce(ctx context.Context, registry *roots.Registry, path string, options StatusOptions) (Status, error) {
	status := Status{
		State: Idle, Languages: map[string]int{}, Skipped: map[string]Paths{}, Warnings: append([]string{}, registry.Config.Notices...),
	}
	f, err := registry.ResolveFolder(path)
	if err != nil {
		return status, err
	}
	root, found := registry.RootFor(f.Dir)
	if !found {
		if index := registry.Opened(root); index != nil && index.Failure() != nil {
			status.State, status.Error = Failed, index.Failure().Error()
		}
		return status, nil
	}
	f.PlaceIn(root)
	index, err := registry.OpenRoot(root)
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
	table, err := index.Facts.Stored(report.Snapshot)
	if err != nil {
		return status, err
	}
	defer table.Release()
	size, shared := table.Size()
	status.IndexBytes, status.SharedBytes, status.GraphMissing = status.IndexBytes+size, status.SharedBytes+shared, table.Missing()
	addSemantic(&status, index, report.Snapshot)
	return status, nil
}

func addSemantic(s *Status, index *roots.Root, snapshot *live.Snapshot) {
	b, notices, err := index.Vectors.Backend()
	s.Warnings = append(s.Warnings, notices...)
	if err != nil {
		s.Warnings = append(s.Warnings, err.Error())
	}
	if b == nil {
		return
	}
	if s.State == Completed && index.Vectors.Busy() {
		s.State = Indexing
	}
	coverage, err := b.Coverage(snapshot, vectors.StoredOnly)
	s.EmbeddingsGenerated, s.VectorsInserted = coverage.Covered, coverage.Covered
	s.Semantic = &SemanticStatus{Model: b.Model.Name(), Service: b.ServiceURL(), Missing: coverage.Missing}
	s.Semantic.SecondsLeft = int(math.Ceil(b.TimeLeft(coverage.Missing).Seconds()))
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
		if _, inside := lister.Relative(file.Path); !inside {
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
		s.SharedBytes += held.Storage.SharedSize()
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
