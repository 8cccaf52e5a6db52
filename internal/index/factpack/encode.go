package factpack

import (
	"cmp"
	"encoding/binary"
	"slices"

	"sindexer/internal/parse/facts"
)

// encoder writes records, and reuses its buffers.
type encoder struct {
	refs        []facts.Ref
	group, part []byte
}

func flag(set bool, bit byte) byte {
	if set {
		return bit
	}
	return 0
}

func appendNumber[N ~int | ~uint32 | ~uint16](dst []byte, n N) []byte {
	return binary.AppendUvarint(dst, uint64(n))
}

func appendStep[N ~int32 | ~uint32](dst []byte, from, to N) []byte {
	return binary.AppendVarint(dst, int64(to)-int64(from))
}

func appendName(dst []byte, name facts.Name) []byte {
	return append(binary.LittleEndian.AppendUint32(dst, uint32(name)), byte(name>>32))
}

func (e *encoder) appendRecord(dst []byte, f *facts.File) []byte {
	e.part = e.appendRefs(e.part[:0], f.Refs)
	dst = appendNumber(appendNumber(appendNumber(dst, len(f.Definitions)), len(f.Exprs)), len(e.part))
	dst = appendImports(append(dst, e.part...), f.Imports)
	dst = appendExprs(appendDefinitions(dst, f.Definitions), f.Exprs)
	dst = appendNumber(dst, len(f.Bindings))
	for _, b := range f.Bindings {
		dst = appendNumber(appendStep(appendName(dst, b.Name), 0, b.Scope), b.Value)
		dst = append(dst, flag(b.Exported, exportedFlag)|flag(b.Hidden, hiddenFlag))
	}
	return appendNumber(dst, f.Package)
}

func (e *encoder) appendRefs(dst []byte, refs []facts.Ref) []byte {
	e.refs = append(e.refs[:0], refs...)
	slices.SortFunc(e.refs, func(a, b facts.Ref) int {
		if a.Name != b.Name {
			return cmp.Compare(a.Name, b.Name)
		}
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Role, b.Role), cmp.Compare(a.On, b.On))
	})
	for rest := e.refs; len(rest) > 0; {
		before := facts.Ref{Name: rest[0].Name, From: facts.TopLevel}
		for e.group = e.group[:0]; len(rest) > 0 && rest[0].Name == before.Name; rest = rest[1:] {
			e.group, before = appendRef(e.group, &rest[0], &before), rest[0]
		}
		dst = append(appendNumber(appendName(dst, before.Name), len(e.group)), e.group...)
	}
	return dst
}

func appendRef(dst []byte, r, before *facts.Ref) []byte {
	flags := flag(r.From != before.From, newFromFlag) | flag(r.On != before.On, newOnFlag) |
		flag(r.Role != before.Role || r.Form != before.Form || r.Arguments != before.Arguments || r.Labels != before.Labels, newShapeFlag)
	dst = binary.AppendUvarint(dst, uint64(r.Line-before.Line)<<refFlagBits|uint64(flags))
	if flags&newFromFlag != 0 {
		dst = appendStep(dst, before.From, r.From)
	}
	if flags&newOnFlag != 0 {
		dst = appendNumber(dst, r.On)
	}
	if flags&newShapeFlag == 0 {
		return dst
	}
	shape := byte(r.Role) | byte(r.Form)<<formShift
	if r.Arguments < manyArguments && r.Labels == 0 {
		return append(dst, shape|r.Arguments<<argumentsShift)
	}
	return appendNumber(append(dst, shape|manyArguments<<argumentsShift, r.Arguments), r.Labels)
}

func appendImports(dst []byte, imports []facts.Import) []byte {
	dst = appendNumber(dst, len(imports))
	var line uint32
	for _, i := range imports {
		dst = append(appendNumber(append(appendNumber(dst, len(i.Path)), i.Path...), len(i.Item)), i.Item...)
		dst, line = append(appendStep(dst, line, i.Line), byte(i.Kind)), i.Line
	}
	return dst
}

func appendDefinitions(dst []byte, definitions []facts.Definition) []byte {
	before := facts.Definition{Parent: facts.TopLevel}
	var lastType, lastOwner facts.ExprID
	for i, d := range definitions {
		flags := flag(d.Kind != before.Kind || d.Traits != before.Traits || d.Local != before.Local, newKindFlag) |
			flag(d.Parent != before.Parent, newParentFlag) | flag(d.Type != 0, hasTypeFlag) | flag(d.Owner != 0, hasOwnerFlag)
		step := min(d.Line-before.Line, longStep) // a step backwards wraps around, and so is long
		if dst = append(appendName(dst, d.Name), flags|byte(step)<<definitionFlagBits); step == longStep {
			dst = appendStep(dst, before.Line, d.Line)
		}
		if flags&newKindFlag != 0 {
			dst = appendNumber(append(dst, byte(d.Kind)), int(d.Traits)<<1|int(flag(d.Local, 1)))
		}
		if flags&newParentFlag != 0 {
			dst = appendDistance(dst, i, int(d.Parent), facts.TopLevel)
		}
		if d.Type != 0 {
			dst, lastType = appendStep(dst, lastType, d.Type), d.Type
		}
		if d.Owner != 0 {
			dst, lastOwner = appendStep(dst, lastOwner, d.Owner), d.Owner
		}
		before = d
	}
	return dst
}

// appendDistance appends how far an earlier item lies before the one at an index, or zero if it is none.
func appendDistance(dst []byte, index, earlier, none int) []byte {
	if earlier == none {
		return append(dst, 0)
	}
	return appendNumber(dst, index-earlier)
}

func appendExprs(dst []byte, exprs []facts.Expr) []byte {
	for i := 1; i < len(exprs); i++ {
		x := &exprs[i]
		dst = append(dst, byte(x.Op)|flag(x.Name != 0, hasNameFlag)|flag(x.N != 0, hasNFlag)|flag(x.A|x.B != 0, hasOperandFlag))
		if x.Name != 0 {
			dst = appendName(dst, x.Name)
		}
		if x.N != 0 {
			dst = appendStep(dst, 0, x.N)
		}
		if x.A|x.B != 0 {
			dst = appendDistance(appendDistance(dst, i, int(x.A), 0), i, int(x.B), 0)
		}
	}
	return dst
}
