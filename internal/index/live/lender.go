package live

import (
	"cmp"
	"encoding/binary"
	"slices"

	"sindexer/internal/files/source"
	"sindexer/internal/files/walk"
	"sindexer/internal/index/home"
	"sindexer/internal/index/segment"
	"sindexer/storage"
)

// A lender is another index in the same home whose segments hold many of the files that a job is to index. It is found
// by those files alone, so it may be of a worktree, a clone or a plain copy. Its lock is not needed, as nothing of it changes.
type lender struct {
	store   *storage.Store
	entries []manifestEntry
	// likely estimates from the samples how many of the files it has.
	likely int
}

// offer is a lender's segment, with those of its files that may be the job's.
type offer struct {
	*part
	matches []match
}

type match struct {
	location
	task *task
	same bool // the content has been compared
}

// A manifest has hashes of the paths and sizes of a few files of each segment, so that the indexes of other projects
// and of distant branches need not be opened.
const (
	samplePaths = 12
	// mostLenders bounds the indexes whose lists of files are read.
	mostLenders = 4
)

func sampleHash(path string) uint32 { return uint32(source.Hash([]byte(path))) }

func sampleOf(files []segment.File) (sample []byte) {
	count := min(len(files), samplePaths)
	for i := range count {
		file := &files[(2*i+1)*len(files)/(2*count)]
		hash := sampleHash(file.Path)
		if file.Verbatim && file.Skip == "" { // otherwise its size on disk is not known
			hash += file.Size
		}
		sample = binary.LittleEndian.AppendUint32(sample, hash)
	}
	return sample
}

// findLenders returns the likeliest lenders for a job.
func (ix *Index) findLenders(j *job) (lenders []lender) {
	dir, own := home.Dir(ix.shared.Home), home.NameOf(ix.root)
	names, _ := storage.Names(dir.Indexes())
	if names = slices.DeleteFunc(names, func(name string) bool { return name == own }); len(names) == 0 {
		return nil
	}
	wanted := make(map[uint32]bool, 2*len(j.tasks))
	for _, t := range j.tasks {
		hash := sampleHash(t.Path)
		wanted[hash], wanted[hash+uint32(t.Size)] = true, true
	}
	for _, name := range names {
		var m manifest
		l := lender{store: dir.Index(name)}
		if _, err := l.store.Read(storage.Manifest, &m); err != nil || m.Format != segment.Format || !m.Settings.chunksLike(j.settings) {
			continue
		}
		for _, entry := range m.Segments {
			hits := 0
			for sample := entry.Sample; len(sample) >= 4; sample = sample[4:] {
				if wanted[binary.LittleEndian.Uint32(sample)] {
					hits++
				}
			}
			if hits > 0 && !entry.Outdated && !slices.Contains(j.unwanted, entry.Name) {
				l.entries, l.likely = append(l.entries, entry), l.likely+entry.Files*hits/(len(entry.Sample)/4)
			}
		}
		if len(l.entries) > 0 {
			lenders = append(lenders, l)
		}
	}
	// Files beyond the job's are only waste.
	slices.SortStableFunc(lenders, func(a, b lender) int { return cmp.Compare(min(b.likely, len(j.tasks)), min(a.likely, len(j.tasks))) })
	return lenders[:min(len(lenders), mostLenders)]
}

// bestOffers returns those of the lender that has the most of a job's files, going by their paths and sizes.
func (ix *Index) bestOffers(j *job) (best []offer) {
	lenders := ix.findLenders(j)
	if len(lenders) == 0 {
		return nil
	}
	tasks := make(map[string]*task, len(j.tasks))
	for i := range j.tasks {
		tasks[j.tasks[i].Path] = &j.tasks[i]
	}
	var most int64
	for _, l := range lenders {
		offers, weight := l.offers(j, tasks)
		if weight > most {
			best, offers, most = offers, best, weight
		}
		releaseOffers(offers)
	}
	return best
}

// offers returns the segments that are worth comparing, and the weight of the job's files in them. Files that the lender
// has deleted count too: they are what a checkout of the last commit has.
func (l *lender) offers(j *job, tasks map[string]*task) (offers []offer, weight int64) {
	counted := make(map[*task]bool, len(tasks))
	for _, entry := range l.entries {
		opened, err := openSegment(l.store, entry.Name)
		if err != nil {
			continue
		}
		o := offer{part: &part{Segment: opened, siblings: max(entry.Siblings, 1)}}
		for number := range o.Files {
			at := location{o.part, number}
			if t := tasks[at.file().Path]; t != nil && mayServe(at.file(), t, j.settings.FileSizeLimit()) {
				o.matches = append(o.matches, match{location: at, task: t})
			}
		}
		if !o.isWorthTaking() {
			o.Storage.Release()
			continue
		}
		offers = append(offers, o)
		for _, m := range o.matches {
			if !counted[m.task] {
				counted[m.task], weight = true, weight+m.weight()
			}
		}
	}
	return offers, weight
}

// mayServe reports whether an entry is what a task would give, provided that the content is the same.
func mayServe(file *segment.File, t *task, sizeLimit int64) bool {
	switch {
	case file.Skip == walk.Unreadable, file.Skip == source.TooComplex: // which may not happen again
		return false
	case file.Skip == walk.TooLarge: // it may have been made under another limit
		return t.Size > sizeLimit
	case file.Skip != "" || file.Extracted:
		return true
	}
	return t.Size <= sizeLimit && (!file.Verbatim || int64(file.Size) == t.Size)
}

// isWorthTaking reports whether enough of the segment is of use that it would not be built again at once.
func (o *offer) isWorthTaking() bool {
	var used int64
	for _, m := range o.matches {
		used += m.weight()
	}
	return used > 0 && float64(used) >= (1-sharedWasteShare)*float64(o.weightOfAll())
}

func releaseOffers(offers []offer) {
	for _, o := range offers {
		o.Storage.Release()
	}
}
