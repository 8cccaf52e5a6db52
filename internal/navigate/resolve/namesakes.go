package resolve

import (
	"slices"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
)

// namesakes keeps what a search has worked out from all the definitions of a name. A name such as data has thousands,
// and as many references, which must not each go through them all.
type namesakes struct {
	fitting map[candidateKey][]Def
	others  map[facts.Name]map[facts.Name]bool
}

type candidateKey struct {
	language *lang.Language
	name     facts.Name
	form     facts.Form
}

// candidates returns the targets but for many of those that mayMean would refuse for an unresolved reference.
func (s *search) candidates(file FileID, ref facts.Ref, a *atom) []Def {
	if a.held {
		return nil
	}
	key := candidateKey{s.language(file), ref.Name, ref.Form}
	found, known := s.fitting[key]
	if !known {
		needsReceiver := ref.Form == facts.Bare && !s.library(file).Looks(lang.ThroughReceiver)
		mayBeForeign := ref.Form == facts.Guessed && key.language.Has(lang.EmbedsCode)
		found = slices.DeleteFunc(slices.Clone(s.of), func(d Def) bool {
			return !mayBeForeign && !s.related(file, d.File) || needsReceiver && s.Definition(d).Name == ref.Name && s.isMember(d)
		})
		if s.fitting == nil {
			s.fitting = map[candidateKey][]Def{}
		}
		s.fitting[key] = found
	}
	return found
}

// otherOwners returns the names of what owns a definition of a name, and no target.
func (s *search) otherOwners(name facts.Name) map[facts.Name]bool {
	owners := s.others[name]
	if owners != nil {
		return owners
	}
	owners = map[facts.Name]bool{}
	mark := func(defs []Def, isOther bool) {
		for _, d := range defs {
			owners[s.facts(d.File).LastName(s.Definition(d).Owner)] = isOther
			if parent, ok := s.parent(d); ok {
				owners[s.Definition(parent).Name] = isOther
			}
		}
	}
	mark(s.Definitions(name), true)
	mark(s.of, false)
	if s.others == nil {
		s.others = map[facts.Name]map[facts.Name]bool{}
	}
	s.others[name] = owners
	return owners
}

// namesOwner reports whether a file names the type of a target.
func (s *search) namesOwner(file FileID) bool {
	if s.namingOwner == nil {
		s.namingOwner = map[FileID]bool{}
		for _, owner := range s.owners {
			for _, naming := range s.index.Files(facts.Refers.Of(s.Definition(owner).Name)) {
				s.namingOwner[naming] = true
			}
		}
	}
	return s.namingOwner[file]
}

// firstOfEach drops the references that only repeat an earlier one on another line.
func firstOfEach(refs []facts.Ref) (first []facts.Ref) {
	seen := map[facts.Ref]bool{}
	for _, ref := range refs {
		anywhere := ref
		if anywhere.Line = 0; !seen[anywhere] {
			seen[anywhere], first = true, append(first, ref)
		}
	}
	return first
}
