package lang

import (
	"sindexer/internal/parse/chars"
	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/facts/draft"
	"sindexer/internal/parse/syntax"
)

// referToAccessors makes "a.size = 1" a use of a's setSize, and any other "a.size" one of each method whose name is
// a prefix and Size.
func referToAccessors(r *syntax.Recorder, selection node, prefixes ...string) {
	field := lastNamedChild(selection)
	name, arguments := r.TextOf(field), uint8(0)
	if parent := selection.Parent(); r.TypeOf(parent) == "assignment_expression" && r.Field(parent, "left") == selection {
		prefixes, arguments = []string{"set"}, 1
	}
	if len(name) <= len(prefixes) || !chars.IsLower(name[0]) || r.Source[field.StartByte()-1] != '.' {
		return
	}
	for i, prefix := range prefixes { // An offset holds only one reference.
		accessor := r.Draft.Member(r.Value(firstNamedChild(selection)), facts.Named(prefix+string(name[0]-'a'+'A')+string(name[1:])))
		r.Draft.Refer(field.StartByte()+1+uint32(i), draft.Ref{Expr: accessor, Role: facts.Reads, Labels: facts.HandedOver, Arguments: arguments})
	}
}
