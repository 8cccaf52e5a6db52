package draft

import (
	"strings"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/symbol"
)

// ReadTable adds the owners and references that a reader has found without a grammar. They are matched by name.
func (d *Draft) ReadTable(table *symbol.Table) {
	for i := range table.Definitions {
		if definition := &table.Definitions[i]; !definition.Owner.Empty() {
			d.Describe(definition.Name.Start, 0, d.Word(definition.Owner, AsType))
		}
	}
	for _, found := range table.References {
		name, role := d.Word(found.Name, AsCallee), facts.Mentions
		switch found.Relation {
		case symbol.Call:
			role = facts.Calls
		case symbol.Base:
			role = facts.Inherits
		case symbol.Import:
			d.Import(found.Name.Start, facts.Import{Path: strings.ReplaceAll(string(found.Name.Of(d.source)), `\`, "/")})
			continue
		}
		if !found.Qualifier.Empty() {
			name = d.Member(d.Word(found.Qualifier, AsType), d.NameOf(name))
		}
		d.ReferByName(found.Name.Start, name, role)
	}
}

// ReferByName adds a reference to a name or member that is matched by name alone.
func (d *Draft) ReferByName(at uint32, to Expr, role facts.Role) {
	d.Refer(at, Ref{Expr: to, Arguments: facts.AnyCount, Role: role, guessed: true})
}
