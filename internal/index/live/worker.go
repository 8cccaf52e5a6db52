package live

import (
	"context"
	"errors"
	"io/fs"
	"runtime"
	"sync"

	"sindexer/bm25"
	"sindexer/internal/files/role"
	"sindexer/internal/files/source"
	"sindexer/internal/files/walk"
	"sindexer/internal/index/segment"
	"sindexer/internal/parse"
	"sindexer/storage"
)

// workerBuffers are a worker's buffers.
type workerBuffers struct {
	options parse.Options
	parser  *parse.Parser
	builder *segment.Builder
}

// smallJobBuffers keeps the buffers of small jobs, so that an edit does not pay for new ones.
var smallJobBuffers sync.Pool

// worker reads, hashes, parses and tokenizes one file after another, each while it is in the processor's cache.
type worker struct {
	*workerBuffers
	index   *Index
	job     *job
	reader  source.Reader
	pending batch
}

// work does a share of some of a job's tasks. When the job is cancelled it publishes what it has done.
func (ix *Index) work(j *job, tasks []task) error {
	options := j.settings.parseOptions()
	t, _ := smallJobBuffers.Get().(*workerBuffers)
	if t == nil || t.options != options {
		t = &workerBuffers{options, parse.NewParser(options), segment.NewBuilder()}
	}
	w := worker{workerBuffers: t, index: ix, job: j, reader: j.reader}

	// A builder's share of the memory holds about half as many bytes of text.
	t.builder.Expect(int(min(j.weight, builderMemory/2)) / j.workers)

	// Neighbouring files share most of their words, so they go to one worker.
	stride := int64(min(64, len(tasks)/(16*j.workers)+1))
	for total := int64(len(tasks)); ; {
		end := j.next.Add(stride)
		if end-stride >= total || j.ctx.Err() != nil {
			break
		}
		for _, task := range tasks[end-stride : min(end, total)] {
			if err := w.do(task); err != nil {
				return err
			}
			j.processed.Add(1)
		}
	}
	const lightMemory = 4 << 20
	light := !j.heavy && t.builder.Size() < lightMemory
	err := w.flush()
	if light && err == nil {
		smallJobBuffers.Put(t)
	}
	return err
}

func (w *worker) do(t task) error {
	text, err := w.reader.Load(w.job.ctx, t.Path, func(hash uint64) (source.Text, bool) { return w.cachedExtraction(t, hash) })
	switch {
	case errors.Is(err, context.Canceled):
		return nil
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, walk.ErrTooLarge):
		w.pending.vanished = append(w.pending.vanished, t.Path)
		return nil
	case err != nil:
		text.Skip = walk.Unreadable
		if !errors.Is(err, fs.ErrPermission) {
			t.Stamp = 0 // the fault may pass without the file changing
		}
	case text.Hash == t.indexed:
		w.pending.unchanged = append(w.pending.unchanged, t)
		return nil
	}

	file, parsed := Describe(w.parser, t.Path, text)
	file.Stamp = t.Stamp
	if !w.builder.HasRoom(len(parsed.Chunks)) || w.builder.Size() > builderMemory/w.job.workers {
		if err := w.flush(); err != nil {
			return err
		}
		// Left to itself, the collector lets garbage grow as large as the builders: indexing Linux peaked at 632 MB
		// without this call, and at 506 MB with it.
		runtime.GC()
	}
	if text.Large != nil {
		w.builder.AddSummary(file, text.Large, w.parser)
	} else {
		w.builder.Add(file, text.Bytes, parsed)
	}
	if file.Skip == "" {
		w.job.indexed.Add(1)
		w.job.chunks.Add(int64(len(parsed.Chunks)))
	}
	return nil
}

// Describe parses a file's text, if it is to be indexed.
func Describe(parser *parse.Parser, path string, text source.Text) (segment.File, *parse.File) {
	file := segment.File{
		Path: path, Size: uint32(len(text.Bytes)),
		Hash: text.Hash, Skip: text.Skip, Verbatim: text.Verbatim, NotUTF8: text.NotUTF8, Extracted: text.Extracted,
	}
	if text.Large != nil {
		file.Size, file.Role = uint32(len(text.Large)), role.Of(path, text.Large, false)
	}
	if file.Skip != "" {
		return file, &parse.File{}
	}
	parsed := parser.Parse(path, text.Bytes)
	file.Role = role.Of(path, text.Bytes, parsed.Category == parse.Docs)
	if len(parsed.Chunks) > bm25.MaxChunks {
		parsed, file.Skip = &parse.File{}, walk.TooLarge
	}
	return file, parsed
}

// cachedExtraction spares a document from being extracted again when it has not changed, or only moves to another segment.
func (w *worker) cachedExtraction(t task, hash uint64) (text source.Text, ok bool) {
	if hash == t.indexed || w.job.purpose != tidy {
		return source.Text{Hash: hash}, hash == t.indexed
	}
	w.index.mu.Lock()
	defer w.index.mu.Unlock()
	at, known := w.index.known[t.Path]
	if !known || at.outdated || at.file().Hash != hash {
		return text, false
	}
	text = source.Text{Hash: hash, Skip: at.file().Skip, Extracted: at.file().Extracted}
	if !text.Extracted {
		return text, text.Skip != ""
	}
	err := storage.Guard(func() error {
		text.Bytes = at.Extracted(at.number)
		return nil
	})
	return text, err == nil
}

// flush publishes what the worker has. A segment that cannot go to disk stays in memory; the commit tries again,
// and reports the failure.
func (w *worker) flush() (err error) {
	if w.builder.Files() > 0 {
		content := w.builder.Encode()
		if w.job.writes {
			w.pending.segment, _ = writeSegment(w.index.store, content)
		}
		if w.pending.segment == nil {
			if w.pending.segment, err = segment.Open(storage.InMemory(content)); err != nil {
				return err
			}
		}
		w.builder.Reset()
	}
	w.index.publish(w.job, w.pending)
	w.pending = batch{}
	return nil
}
