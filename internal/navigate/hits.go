package navigate

import (
	"cmp"
	"slices"
	"strings"

	"sindexer/internal/navigate/resolve"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/symbol"
)

// hit is a result before its text is read.
type hit struct {
	location
	// name is what is sought on the line, and definition the index of the one that the line lies in or starts.
	name       facts.Name
	definition int32
	// from is the line of the reference, if the hit is the definition or file that it leads to.
	from    uint32
	rivals  int
	match   resolve.Match
	context string
	// next returns the step that leads on from the hit, or nil. It may be nil itself.
	next func(*hit) *step
	step *step
}

// location tells one hit from another. A whole file has no line.
type location struct {
	file resolve.FileID
	line uint32
}

// step is one definition or file whose hits are to be found.
type step struct {
	// key tells it from other steps, and via names it, unless that is plain.
	key  resolve.Def
	via  func() string
	find func() []hit

	depth, order int
	// match is that of the least sure hit on the way to the step.
	match resolve.Match
}

// enoughHits is the number of hits from which no more steps are taken. It does not depend on the page, so that pages
// do not overlap.
const enoughHits = 3000

// walk takes steps breadth first, each once, so cycles end. Guesses multiply with each step, so they are followed
// only if the first steps found nothing better.
func (s *referenceSearch) walk(first ...*step) (hits []hit) {
	for _, each := range first {
		each.depth, each.match = 1, resolve.Sure
	}
	seen, taken := map[location]int{}, map[resolve.Def]bool{}
	var sure, doubtful []int // the hits that are yet to be followed
	take := func(each *step) {
		each.order, taken[each.key] = len(taken), true
		found := each.find()
		if hits = slices.Grow(hits, len(found)); len(seen) == 0 {
			seen = make(map[location]int, len(found))
		}
		for _, h := range found {
			h.step, h.match = each, min(h.match, each.match)
			i, known := seen[h.location]
			switch {
			case !known:
				i, seen[h.location], hits = len(hits), len(hits), append(hits, h)
			case hits[i].match == resolve.NameOnly && h.match > resolve.NameOnly:
				hits[i] = h
			default:
				continue
			}
			if each.depth < s.query.Depth && h.next != nil && h.match > resolve.NameOnly {
				sure = append(sure, i)
			} else if each.depth < s.query.Depth && h.next != nil {
				doubtful = append(doubtful, i)
			}
		}
	}
	for _, each := range first {
		if s.ctx.Err() == nil {
			take(each)
		}
	}
	followsGuesses := len(sure) == 0
	left := func() int {
		if followsGuesses {
			return len(sure) + len(doubtful)
		}
		return len(sure)
	}
	for left() > 0 && len(hits) < enoughHits && s.ctx.Err() == nil {
		queue := &sure
		if len(sure) == 0 {
			queue = &doubtful
		}
		h := hits[(*queue)[0]]
		*queue = (*queue)[1:]
		if next := h.next(&h); next != nil && !taken[next.key] {
			next.depth, next.match = h.step.depth+1, h.match
			take(next)
		}
	}
	switch {
	case s.ctx.Err() != nil:
		s.reply.AtLeast = true
		s.reply.Warn("stopped after %v; qualify the name, lower the depth or ask in a smaller folder", s.engine.ScanTime)
	case left() > 0:
		s.reply.AtLeast = true
		s.reply.Warn("%d results were not followed further, as there are so many; ask again from one of them", left())
	case len(doubtful) > 0:
		s.reply.Warn("results by name only were not followed further")
	}
	return hits
}

// runsOf returns the hits that pass the filter: by step, and within one the project's own code first.
func (s *referenceSearch) runsOf(hits []hit) (runs []run) {
	type sorted struct {
		*hit
		group group
		path  string
	}
	all := make([]sorted, 0, len(hits))
	for i := range hits {
		h, file := &hits[i], s.index.File(hits[i].file)
		if !s.filter.PassesFile(file) || s.filter.LimitsChunks() && !s.liesIn(h, func(d *facts.Definition) bool { return s.filter.Fits(d.Kind, d.Traits) }) {
			continue
		}
		g := groupOf(file, h.match > resolve.NameOnly)
		if s.index.Language(h.file).TestsBesideCode() && s.liesIn(h, isTest) {
			g |= inTests
		}
		all = append(all, sorted{h, g, file.Path})
	}
	slices.SortStableFunc(all, func(a, b sorted) int {
		if c := cmp.Or(int(a.group)-int(b.group), a.step.depth-b.step.depth, a.step.order-b.step.order, int(b.match)-int(a.match)); c != 0 || a.from > 0 {
			return c
		} else if a.file == b.file {
			return cmp.Compare(a.line, b.line)
		}
		return cmp.Or(cmp.Compare(s.index.File(a.file).Role, s.index.File(b.file).Role), strings.Compare(a.path, b.path))
	})
	for len(all) > 0 {
		these := all
		for all = all[1:]; len(all) > 0 && all[0].file == these[0].file && all[0].group == these[0].group; {
			all = all[1:]
		}
		runs = append(runs, run{s.Shown(these[0].path), these[0].group, len(these) - len(all), func(i int) (Reference, bool) {
			return s.referenceAt(these[i].hit)
		}})
	}
	return runs
}

func isTest(d *facts.Definition) bool { return d.Traits&symbol.Test != 0 }

// liesIn reports whether a hit is, or lies at any depth in, a definition that passes a test.
func (s *referenceSearch) liesIn(h *hit, passes func(*facts.Definition) bool) bool {
	definitions := s.index.Facts(h.file).Definitions
	for i := h.definition; i != facts.TopLevel; i = definitions[i].Parent {
		if passes(&definitions[i]) {
			return true
		}
	}
	return false
}
