package navigate

import (
	"regexp"
	"slices"

	"sindexer/internal/navigate/factindex"
	"sindexer/internal/navigate/resolve"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// callersInOtherCase returns the calls that spell the name of some definitions with other capitals, if their language
// allows that. Facts hold only hashes of names, so the spellings are gathered from the text.
func (s *referenceSearch) callersInOtherCase(of []resolve.Def, known []resolve.Link) (links []resolve.Link) {
	i := slices.IndexFunc(of, func(d resolve.Def) bool { return s.index.Language(d.File).Has(lang.IgnoresCase) })
	if i < 0 {
		return nil
	}
	language, name := s.index.Language(of[i].File), string(symbol.LastPart([]byte(s.titleOf(of[i]))))
	pattern, err := regexp.Compile("(?i)" + regexp.QuoteMeta(name))
	if err != nil || name == "" {
		return nil
	}
	asked, listed := map[facts.Name]bool{facts.Named(name): true}, map[location]bool{}
	for _, l := range known {
		listed[location{l.File, l.Ref.Line}] = true
	}
	var spellings []facts.Name
	for _, at := range s.graph.Holders(name) {
		if s.index.Language(factindex.ID(at)) != language {
			continue
		}
		for _, spelling := range pattern.FindAll(s.Texts.Whole(at), -1) {
			if other := facts.NameOf(spelling); !asked[other] {
				asked[other], spellings = true, append(spellings, other)
			}
		}
	}
	for _, other := range spellings {
		for _, l := range s.resolver.Callers(other, nil).Links {
			if at := (location{l.File, l.Ref.Line}); !listed[at] && s.index.Language(l.File) == language {
				listed[at], links = true, append(links, l)
			}
		}
	}
	return links
}
