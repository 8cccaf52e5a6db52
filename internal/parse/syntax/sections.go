package syntax

import (
	"slices"

	"sindexer/internal/parse/chars"
)

// Sections describe the types whose members are not indented, and which a word ends.
type Sections struct {
	// Opens reports whether a line starts one.
	Opens func(line []byte) bool
	End   string
	// MemberStarts holds the bytes that may start the first member.
	MemberStarts []byte
}

// indentSections makes the members of each section count as indented.
func (y *layout) indentSections() {
	inside := false
	for i := range y.lines {
		switch l := &y.lines[i]; {
		case y.Sections.Opens(y.text[l.code:l.end]):
			inside = true
		case y.endsSection(*l):
			inside = false
		case inside:
			l.indent++
		}
	}
}

func (y *layout) endsSection(l line) bool {
	return y.Sections != nil && chars.HasPrefix(y.text[l.code:l.end], y.Sections.End)
}

// sectionInterior returns the members of a block, if that is a section.
func (y *layout) sectionInterior(b block) (members block, isSection bool) {
	if header := y.lines[b.first]; y.Sections == nil || !y.Sections.Opens(y.text[header.code:header.end]) {
		return block{}, false
	}
	members = block{b.first + 1, b.end}
	if members.first < members.end && y.endsSection(y.lines[b.end-1]) {
		members.end--
	}
	for members.first < members.end && !slices.Contains(y.Sections.MemberStarts, y.text[y.lines[members.first].code]) {
		members.first++
	}
	return members, true
}
