package render

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// Source is one line of a file in a listing, the layout in which every reply shows code:
//
//	src/retry.go
//	in Client.Retry
//	12|return n < 3
type Source struct {
	Path string
	// Under is the definition that the line lies in, or "" at the top level.
	Under string
	// Remark follows that definition's name. It is in the tool's own words.
	Remark string
	// Defines says that the line shows the name of Under, which then needs a heading only to end another.
	Defines bool
	// Label stands before the bar: the line's number, and any mark.
	Label string
	Text  string
}

// position is where a listing stands. A line of the tool's own ends the listing.
type position struct {
	path, heading string
	// isHeaded says that a heading has been written under this path, which a later line would seem to lie under.
	isHeaded bool
}

// Source writes a line of a file, after its path and definition if they differ from those of the line before.
func (s *Text) Source(line Source) {
	s.heading(line)
	s.Quote(line.Label, line.Text)
}

func (s *Text) heading(line Source) {
	at := s.at
	if line.Path != at.path {
		at, s.headless = position{path: line.Path}, s.headless || s.Len() == 0
		s.Line("%s", Path(line.Path))
	}
	heading := line.title()
	if isEvident := line.Defines && line.Remark == "" && !at.isHeaded; heading != at.heading && !isEvident {
		at.isHeaded = heading != ""
		s.Line("%s", cmp.Or(heading, topLevel))
	}
	s.at = position{line.Path, heading, at.isHeaded}
}

// title is empty for a plain line at the top level, which needs no heading straight after its path.
func (line Source) title() string {
	const longestName = 120
	switch {
	case line.Under != "":
		return "in " + Name(Clip(line.Under, 0, longestName)) + line.Remark
	case line.Remark != "":
		return topLevel + line.Remark
	}
	return ""
}

// HeadingSize returns the most that the line's heading takes.
func (line Source) HeadingSize() int {
	return len(Harmless(cmp.Or(line.title(), topLevel))) + len("\n")
}

const topLevel = "top level"

// Path is [Name] for a path that stands alone on its line. One with a colon could pass for a note.
func Path(path string) string {
	if strings.Contains(path, ":") {
		return strconv.Quote(path)
	}
	return Name(path)
}

// Block is a run of lines under one definition. Its Text has them all, and its Label follows each number.
type Block struct {
	Source
	First int
	// IsPointer says that only the heading is shown.
	IsPointer bool
}

// ByFile orders items so that each file comes once, where its first item stood, and its items go by line.
func ByFile[T any](items []T, place func(*T) (path string, line int)) {
	ranks := map[string]int{}
	for i := range items {
		if path, _ := place(&items[i]); ranks[path] == 0 {
			ranks[path] = i + 1
		}
	}
	slices.SortStableFunc(items, func(a, b T) int {
		pathA, lineA := place(&a)
		pathB, lineB := place(&b)
		return cmp.Or(ranks[pathA]-ranks[pathB], lineA-lineB)
	})
}

// Blocks writes blocks in the order of [ByFile], and each line only once.
func (s *Text) Blocks(blocks []Block) {
	ByFile(blocks, func(p *Block) (string, int) { return p.Path, p.First })
	shown := 0
	for i := range blocks {
		if i > 0 && blocks[i].Path != blocks[i-1].Path {
			shown = 0
		}
		shown = s.Block(blocks[i], shown)
	}
}

// Block writes the lines of a block that come after a line, and returns the last that has been shown.
func (s *Text) Block(p Block, after int) (last int) {
	if p.IsPointer {
		s.heading(p.Source)
		return after
	}
	line, number := p.Source, p.First
	for line.Text = range strings.SplitSeq(p.Text, "\n") {
		if number > after {
			line.Label, after = strconv.Itoa(number)+p.Label, number
			s.Source(line)
		}
		number++
	}
	return after
}

// ID returns the words that give a chunk's id, if the reply shows ids.
func (s *Text) ID(id string) string {
	if !s.ids || id == "" {
		return ""
	}
	return " id " + id
}

// ShowsIDs reports whether the reply gives the ids of chunks.
func (s *Text) ShowsIDs() bool { return s.ids }
