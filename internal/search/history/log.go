// Package history knows which files a repository's latest commits changed, and with what words.
package history

import (
	"cmp"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"sindexer/bm25"
)

// Term is the hash of a term of the keyword index. No text of a commit's message is kept.
type Term uint32

// TermOf returns the hash of a term.
func TermOf(text string) Term { return Term(xxhash.Sum64String(text)) }

// TermsOf returns the distinct terms of a commit's subject.
func TermsOf(subject string) (terms []Term) {
	for _, word := range bm25.Words(subject) {
		terms = append(terms, TermOf(word.Head()))
		for _, part := range word.Parts {
			terms = append(terms, TermOf(bm25.Stem(part)))
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// Commit is what is kept of a commit.
type Commit struct {
	ID    string `json:"id"`
	Terms []Term `json:"terms,omitempty"`
	// Paths lists the files that it changed. It is empty if they are too many to say anything about one of them.
	Paths []string `json:"paths,omitempty"`
}

// Log is a list of commits, laid out for ranking. It never changes.
type Log struct {
	paths []string
	files map[string]File
	// commits is numbered from the latest.
	commits  []entry
	activity []Activity
	// holders lists the commits that have each term.
	holders map[Term][]int32
}

// File numbers a path in a log.
type File int32

type entry struct {
	files []File
	terms int
	// share is what it says about each of its files: less, the more they are.
	share float32
}

// Activity counts the commits to a file, each by its share.
type Activity struct {
	Ever float32
	// Lately counts a commit the less, the more have followed it.
	Lately float32
	// Since counts the commits that have followed its last.
	Since   int
	commits int
}

// NewLog lays out commits, which are given latest first.
func NewLog(commits []Commit) *Log {
	const memory = 100 // commits
	l := &Log{files: map[string]File{}, holders: map[Term][]int32{}}
	for _, c := range commits {
		if len(c.Paths) == 0 {
			continue
		}
		age := len(l.commits)
		e := entry{terms: len(c.Terms), share: float32(1 / math.Sqrt(float64(len(c.Paths))))}
		for _, path := range c.Paths {
			file, known := l.files[path]
			if !known {
				file = File(len(l.paths))
				l.files[path], l.paths, l.activity = file, append(l.paths, path), append(l.activity, Activity{Since: age})
			}
			a := &l.activity[file]
			a.Ever, a.Lately, a.commits = a.Ever+e.share, a.Lately+e.share*memory/float32(memory+age), a.commits+1
			e.files = append(e.files, file)
		}
		for _, term := range c.Terms {
			l.holders[term] = append(l.holders[term], int32(age))
		}
		l.commits = append(l.commits, e)
	}
	return l
}

// Find returns the number of a path, if a commit changed it.
func (l *Log) Find(path string) (File, bool) {
	file, ok := l.files[path]
	return file, ok
}

// Path returns the path of a file.
func (l *Log) Path(file File) string { return l.paths[file] }

// Len returns the number of commits.
func (l *Log) Len() int { return len(l.commits) }

// Activity says how much a file has been changed.
func (l *Log) Activity(file File) Activity { return l.activity[file] }

// Word is a term of a query, with its weight there.
type Word struct {
	Term   Term
	Weight float64
}

// Alike scores each file, by number, for those of its commits whose subjects are most like some words.
// The best commit counts 1.
func (l *Log) Alike(words []Word) []float32 {
	const mostCommits, usualTerms = 100, 7
	scores, matching := make([]float32, len(l.commits)), []int32(nil)
	for _, word := range words {
		holders := l.holders[word.Term]
		weight := float32(word.Weight * bm25.IDF(len(holders), len(l.commits)))
		for _, commit := range holders {
			if scores[commit] == 0 && weight > 0 {
				matching = append(matching, commit)
			}
			scores[commit] += weight / (3 + float32(l.commits[commit].terms)/usualTerms)
		}
	}
	slices.SortFunc(matching, func(a, b int32) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
	files := make([]float32, len(l.paths))
	for _, commit := range matching[:min(len(matching), mostCommits)] {
		likeness, e := scores[commit]/scores[matching[0]], &l.commits[commit]
		for _, file := range e.files {
			files[file] += float32(likeness * likeness * likeness * likeness * e.share)
		}
	}
	return files
}

// Described scores each file, by number, for the words that its commits have more often than chance would give them.
// It learns a project's own vocabulary, which the code need not have.
func (l *Log) Described(words []Word) []float32 {
	files, counts := make([]float32, len(l.paths)), make([]float32, len(l.paths))
	var touched []File
	for _, word := range words {
		holders := l.holders[word.Term]
		for _, commit := range holders {
			for _, file := range l.commits[commit].files {
				if counts[file] == 0 {
					touched = append(touched, file)
				}
				counts[file] += l.commits[commit].share
			}
		}
		weight := float32(word.Weight * bm25.IDF(len(holders), len(l.commits)))
		for _, file := range touched {
			byChance := float32(l.activity[file].commits*len(holders)) / float32(len(l.commits))
			files[file] += weight * counts[file] / (counts[file] + 0.5 + byChance + byChance)
			counts[file] = 0
		}
		touched = touched[:0]
	}
	return files
}
