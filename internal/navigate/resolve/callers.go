package resolve

import (
	"cmp"
	"path"
	"slices"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/lang"
	"sindexer/internal/parse/symbol"
)

// Match says how sure a link is.
type Match uint8

// The matches, from the least sure.
const (
	noMatch  Match = iota
	NameOnly       // nothing but the name bears it out
	Indirect       // it is to a method of an interface or base, which may run this one
	Sure
)

// Link is a reference, with the definition at its other end.
type Link struct {
	File  FileID
	Ref   facts.Ref
	Match Match
	// To is what the reference means or, among implementations, the implementer.
	To Def
	// Alternatives counts the other definitions that the reference may mean just as well.
	Alternatives int
}

// IsAnonymous reports whether an implementer is a class without a name. To is then only what lies around it, if anything.
func (l *Link) IsAnonymous() bool {
	return l.Ref.Role == facts.Inherits && l.Ref.Labels == facts.Anonymous
}

// Found is the answer to one question.
type Found struct {
	Links []Link
	// Elsewhere counts the references of the name that mean something else.
	Elsewhere int
	// Unresolved are references, one for each name, that lead to nothing in the repository.
	Unresolved []Link
}

// Callers returns the lines that call some definitions of a name, hand them over, or read them if they are
// properties. Without definitions it returns the calls of the name that lead to none.
func (r *Resolver) Callers(name facts.Name, of []Def) Found {
	isData := slices.ContainsFunc(of, func(d Def) bool { return r.Definition(d).Kind == symbol.Property })
	isFunction := slices.ContainsFunc(of, func(d Def) bool { return r.Definition(d).Kind.IsCallable() })
	if isFunction { // A field that shares a method's name is not called.
		of = slices.DeleteFunc(slices.Clone(of), func(d Def) bool {
			return r.Definition(d).Kind == symbol.Field && r.library(d.File).Looks(lang.SeparateMembers)
		})
	}
	return r.newSearch(name, of, true).run(func(ref facts.Ref) bool {
		return ref.Role == facts.Calls || ref.Role == facts.Reads && (isData || isFunction)
	})
}

// Uses returns the lines that refer to some definitions of a name in any way, also through an interface or ancestor.
func (r *Resolver) Uses(name facts.Name, of []Def) Found {
	return r.newSearch(name, of, true).run(func(facts.Ref) bool { return true })
}

// A search finds the references to some definitions.
type search struct {
	*Resolver
	// names are those under which the targets are known, their own first. The list grows.
	names   []facts.Name
	own     int
	of      []Def
	targets map[Def]bool
	// constructors leads from a class to those of its constructors that are targets.
	constructors map[Def][]Def
	// overridden leads from a method to the targets that override it.
	overridden map[Def][]Def
	// libraryBases leads from the name of a library's type to a target whose type has it as a base.
	libraryBases map[facts.Name]Def
	// namingOwner holds the files that name one of owners, the types of the targets. It is made at first need.
	owners      []Def
	namingOwner map[FileID]bool
	namesakes
	// mayExtendLibrary says that a target may be a method of a library's type in a way that facts do not show.
	mayExtendLibrary bool
	// hasDataNamesake says that a read of the name from an unknown value is likelier to be of a field.
	hasDataNamesake bool
}

func (r *Resolver) newSearch(name facts.Name, of []Def, indirect bool) *search {
	s := &search{Resolver: r, names: []facts.Name{name}, of: of, targets: map[Def]bool{}, constructors: map[Def][]Def{}, overridden: map[Def][]Def{},
		libraryBases: map[facts.Name]Def{}}
	for _, d := range of {
		s.targets[d] = true
		if r.Definition(d).Kind == symbol.Constructor {
			for _, class := range r.ownersOf(d) {
				s.constructors[class] = append(s.constructors[class], d)
				s.addName(r.Definition(class).Name)
			}
		} else if indirect && r.mayOverride(d) {
			s.owners = append(s.owners, r.ownersOf(d)...)
			if rules := r.library(d.File); rules.Looks(lang.ThroughHeaders) && !rules.Looks(lang.ThroughReceiver) && r.Definition(d).Kind == symbol.Field {
				continue // In C it overrides nothing.
			}
			for _, above := range r.Overridden(d) {
				s.overridden[above] = append(s.overridden[above], d)
			}
			s.addLibraryBases(d)
		}
	}
	s.own = len(s.names)
	s.mayExtendLibrary = slices.ContainsFunc(of, func(d Def) bool {
		parent, ok := r.parent(d)
		isAdded := r.Definition(d).Owner != 0 && len(r.ownersOf(d)) == 0 || ok && r.Definition(parent).Kind == symbol.Trait && r.library(d.File).Looks(lang.ClosedModules) && r.mayBeOfLibrary(parent)
		return (isAdded || r.library(d.File).Looks(lang.AttachedScripts)) && !r.library(d.File).Is(name, lang.Common)
	})
	s.hasDataNamesake = slices.ContainsFunc(r.Definitions(name), func(d Def) bool { return !s.targets[d] && r.Definition(d).Kind.IsData() })
	return s
}

// mayBeOfLibrary reports whether a trait is implemented for a type that is not the repository's, or by a macro.
func (r *Resolver) mayBeOfLibrary(trait Def) bool {
	name := r.Definition(trait).Name
	for _, file := range r.index.Files(facts.Refers.Of(name)) {
		for _, ref := range r.index.Refs(nil, file, name) {
			if from := (Def{file, ref.From}); ref.From == facts.TopLevel || int(ref.From) >= len(r.facts(file).Definitions) {
				continue
			} else if r.steps = 0; r.Definition(from).Kind == symbol.Macro ||
				ref.Role == facts.Inherits && r.Definition(from).Kind == symbol.Extension && slices.ContainsFunc(r.owner(from), func(a atom) bool { return a.kind != instance }) {
				return true
			}
		}
	}
	return false
}

// extendsLibrary reports whether a target is a method of a library's type, which a call in a file may well mean.
func (s *search) extendsLibrary(from FileID) bool {
	return slices.ContainsFunc(s.of, func(d Def) bool {
		return (d.File == from || !s.library(from).Is(s.names[0], lang.Common)) && s.isMember(d) && len(s.ownersOf(d)) == 0
	})
}

// addLibraryBases notes the library's types through which a method may be called. Which of their methods it
// overrides is not known, so it counts for any of its name.
func (s *search) addLibraryBases(method Def) {
	if s.library(method.File).Looks(lang.ClosedModules | lang.Structural) {
		return
	}
	for _, owner := range s.ownersOf(method) {
		for _, base := range s.bases(owner) {
			if base.kind == library {
				s.libraryBases[base.name] = method
			}
		}
	}
}

func (s *search) addName(name facts.Name) {
	const mostNames = 32
	if name != 0 && len(s.names) < mostNames && !slices.Contains(s.names, name) {
		s.names = append(s.names, name)
	}
}

func (s *search) run(wanted func(facts.Ref) bool) (found Found) {
	var refs []facts.Ref
	for _, d := range s.of {
		s.addAliases(d.File, s.Definition(d).Name)
	}
	for i := 0; i < len(s.names); i++ { //nolint:intrange // The list grows in the loop.
		files := s.index.Files(facts.Refers.Of(s.names[i]))
		everywhere := i == 0 && s.isUnrivalled(len(files))
		for _, file := range files {
			if s.ctx.Err() != nil {
				break
			}
			refs = s.index.Refs(refs[:0], file, s.names[i])
			plain, aliased := everywhere && s.library(file).Looks(lang.ThroughHeaders) && s.related(file, s.of[0].File), false
			for _, ref := range refs {
				mayRename := !aliased && !plain && (ref.Role == facts.Renames || ref.Role == facts.Imports || ref.Role == facts.Reads)
				if !mayRename && !wanted(ref) {
					continue
				}
				link := Link{File: file, Ref: ref, Match: Sure}
				if plain && ref.Form == facts.Bare {
					link.To = s.of[0]
				} else {
					link.Match, link.To = s.match(file, ref, i < s.own)
				}
				if mayRename && link.Match == Sure {
					aliased = true
					s.addAliases(file, ref.Name)
				}
				if wanted(ref) && link.Match != noMatch {
					found.Links = append(found.Links, link)
				} else if wanted(ref) && i == 0 && ref.Role != facts.Reads {
					found.Elsewhere++
				}
			}
		}
	}
	found.Links = s.onePerLine(found.Links)
	return found
}

// isUnrivalled reports whether a name is so widely used, and has so few other meanings, that a call of it in C means
// a target without a look at what each file includes.
func (s *search) isUnrivalled(files int) bool {
	const widely = 30
	return files > widely && slices.ContainsFunc(s.of, func(d Def) bool {
		x := s.Definition(d)
		return s.library(d.File).Looks(lang.ThroughHeaders) && !s.isMember(d) && (s.isExternal(d, x) || !lang.IsCompiled(s.index.Path(d.File)))
	}) && !slices.ContainsFunc(s.Definitions(s.names[0]), func(d Def) bool {
		return !s.targets[d] && s.related(d.File, s.of[0].File) && s.Definition(d).Kind != symbol.Field && s.Definition(d).Traits&symbol.Declaration == 0
	})
}

// addAliases adds the other names that a file gives to a name.
func (s *search) addAliases(file FileID, name facts.Name) {
	if s.library(file).Looks(lang.ThroughHeaders) {
		return
	}
	f := s.facts(file)
	for _, b := range f.Bindings {
		if b.Exported && f.LastName(b.Value) == name {
			s.addName(b.Name)
		}
	}
	for i := range f.Definitions {
		if d := &f.Definitions[i]; d.Kind.IsData() && f.LastName(d.Type) == name && s.isAlias(Def{file, int32(i)}) {
			s.addName(d.Name)
			for b := range f.BindingsOf(facts.TopLevel, facts.Default) {
				if f.LastName(b.Value) == d.Name {
					s.addName(b.Name)
				}
			}
		}
	}
	for _, e := range f.Exprs {
		if e.Op == facts.Field && f.Expr(e.A).Op != facts.Instance && f.LastName(e.A) == name {
			s.addName(e.Name)
		}
	}
}

// match says whether a reference means a target. Under another name than a target's own, only a sure match counts.
func (s *search) match(file FileID, ref facts.Ref, ownName bool) (best Match, to Def) {
	v := s.resolve(file, ref)
	if len(s.of) == 0 {
		if slices.ContainsFunc(v, isDefinition) {
			return noMatch, to
		}
		return NameOnly, to
	}
	for i := range v {
		if m, d := s.matchAtom(file, ref, &v[i], ownName); m > best {
			isWanted := func(d Def) bool { return s.targets[d] || m == Indirect && len(s.overridden[d]) > 0 }
			if best, to = m, d; s.hasRival(v, &v[i], isWanted) {
				best = NameOnly
			}
		}
	}
	return best, to
}

func (s *search) matchAtom(file FileID, ref facts.Ref, a *atom, ownName bool) (Match, Def) {
	sure := Sure
	if a.doubt {
		sure = NameOnly
	}
	switch {
	case a.held:
	case a.kind == definition && s.targets[a.def]:
		return sure, a.def
	case a.kind == namespace:
		for _, d := range s.of {
			if s.Definition(d).Kind == symbol.Module && s.qualifiedName(d) == a.name {
				return sure, d
			}
		}
	case a.kind == definition && ref.Role == facts.Calls && len(s.constructors[a.def]) > 0:
		for _, d := range s.constructors[a.def] {
			if !s.library(d.File).Looks(lang.Overloads) || s.fitsUnknownReceiver(d, ref) {
				return sure, d
			}
		}
	case a.kind == definition && !a.exact:
		for _, d := range s.overridden[a.def] {
			if s.mayBeInstanceOf(a.env.find(Def{}, receiver), d) && (!s.library(file).Looks(lang.Labelled) || s.fits(d, ref.Arguments, ref.Labels)) {
				return min(sure, Indirect), d
			}
		}
	case a.kind == libraryMember && len(a.args) > 0 && a.args[0][0].kind == library && !a.args[0][0].exact:
		if d, ok := s.libraryBases[a.args[0][0].name]; ok && s.fits(d, ref.Arguments, ref.Labels) {
			return min(sure, Indirect), d
		} else if ownName && (s.mayExtendLibrary || a.args[0][0].name == 0 && s.extendsLibrary(file)) {
			return s.matchByName(file, ref, &unknownValue[0])
		}
	case a.kind == libraryMember && len(a.args) > 0 && a.args[0][0].kind == foreign:
		// Only the name suggests that the method is a library's, and a library may hand back what it was given.
		if ownName && ref.Role == facts.Calls && s.namesOwner(file) {
			return s.matchByName(file, ref, &unknownValue[0])
		}
	case a.isVague() && ownName:
		return s.matchByName(file, ref, a)
	}
	return noMatch, Def{}
}

func (s *search) matchByName(file FileID, ref facts.Ref, a *atom) (Match, Def) {
	if (ref.Form == facts.Guessed || ref.Form == facts.Selected && a.kind == missing) && s.namesOtherOwner(file, ref) {
		return noMatch, Def{}
	}
	for _, d := range s.candidates(file, ref, a) {
		x := s.Definition(d)
		if x.Name != ref.Name { // It is a constructor, called by the name of its class.
			if class, ok := s.parent(d); ok && ref.Role == facts.Calls && s.mayMean(file, ref, a, class) {
				return NameOnly, d
			}
			continue
		}
		isGuess := ref.Role == facts.Reads && ref.Labels != facts.HandedOver && !x.Kind.IsData() &&
			(ref.Form == facts.Bare || s.hasDataNamesake || a.kind == missing && s.isMember(d))
		if !isGuess && s.mayMean(file, ref, a, d) {
			return NameOnly, d
		}
	}
	return noMatch, Def{}
}

// namesOtherOwner reports whether the word before a reference is the owner of a namesake, and of no target.
func (s *search) namesOtherOwner(file FileID, ref facts.Ref) bool {
	word := s.facts(file).LastName(ref.On)
	return word != 0 && s.otherOwners(ref.Name)[word]
}

// mayBeInstanceOf reports whether a receiver may be of the type that has a method.
func (s *search) mayBeInstanceOf(on value, method Def) bool {
	return len(on) == 0 || slices.ContainsFunc(on, func(a atom) bool {
		if a.kind != instance || s.library(method.File).Looks(lang.Structural) {
			return true
		}
		owners := s.ownersOf(method)
		return len(owners) == 0 || slices.ContainsFunc(owners, func(owner Def) bool { return s.ancestors(owner)[a.def] })
	})
}

// onePerLine keeps the surest link of each line, and a call rather than a read, in the order of files and lines.
func (r *Resolver) onePerLine(links []Link) []Link {
	slices.SortFunc(links, func(a, b Link) int {
		if a.File != b.File {
			return cmp.Compare(r.index.Path(a.File), r.index.Path(b.File))
		}
		return cmp.Or(cmp.Compare(a.Ref.Line, b.Ref.Line), cmp.Compare(b.Match, a.Match), cmp.Compare(a.Ref.Role, b.Ref.Role))
	})
	return slices.CompactFunc(links, func(a, b Link) bool { return a.File == b.File && a.Ref.Line == b.Ref.Line })
}

// Dangling returns the references to a name that find no definition, although they lead to no library either.
// They are Sure where a module of the repository lacks the name.
func (r *Resolver) Dangling(name facts.Name) (links []Link) {
	for _, file := range r.index.Files(facts.Refers.Of(name)) {
		for _, ref := range r.index.Refs(nil, file, name) {
			if r.ctx.Err() != nil {
				return links
			}
			if m := r.danglingMatch(file, ref); m != noMatch {
				links = append(links, Link{File: file, Ref: ref, Match: m})
			}
		}
	}
	return r.onePerLine(links)
}

func (r *Resolver) danglingMatch(file FileID, ref facts.Ref) Match {
	v, rules := r.resolve(file, ref), r.library(file)
	if slices.ContainsFunc(v, func(a atom) bool { return a.held || a.kind == definition }) {
		return noMatch
	} else if ref.Form == facts.Bare {
		if rules.Is(ref.Name, lang.Predeclared) || slices.ContainsFunc(v, func(a atom) bool { return a.source != nil || a.kind == namespace }) {
			return noMatch
		}
		return NameOnly
	}
	if on := r.valueOf(file, ref.On); ref.Form == facts.Selected && !slices.ContainsFunc(on, func(a atom) bool { return !r.isClosed(&a) }) {
		if slices.ContainsFunc(v, func(a atom) bool { return a.kind == module || a.kind == namespace || a.kind == libraryMember }) {
			return noMatch
		}
		return Sure
	}
	if v.isKnown() || len(r.Definitions(ref.Name)) > 0 {
		return noMatch
	}
	return NameOnly
}

// isClosed reports whether all the members of an atom are in the repository.
func (r *Resolver) isClosed(a *atom) bool {
	if a.doubt || a.kind != instance && a.kind != definition {
		return !a.doubt && (a.kind == module || a.kind == namespace && a.name != 0)
	}
	return !r.hasLibraryBase(a.def, func(atom) bool { return true })
}

func sameFolder(a, b string) bool { return path.Dir(a) == path.Dir(b) }
