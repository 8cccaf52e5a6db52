package factpack

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"unsafe"

	"sindexer/internal/parse/facts"
	"sindexer/internal/parse/symbol"
	"sindexer/storage"
)

// decoder reads a record. It rejects the file if the record is cut short, or holds an index that leads nowhere, so
// that those who use the facts need not check them.
type decoder struct {
	// Moving an offset, unlike a slice, needs no write barrier.
	data []byte
	at   int
	file *storage.File
	// The counts of the record's definitions and expressions.
	definitions, exprs int
}

func (d *decoder) check(ok bool) {
	if !ok {
		d.file.Reject()
	}
}

// skip returns the offset of so many bytes, and moves past them.
func (d *decoder) skip(length int) int {
	if d.at += length; d.at > len(d.data) {
		d.file.Reject()
	}
	return d.at - length
}

func (d *decoder) take(length int) []byte { return d.data[d.skip(length):][:length] }

func (d *decoder) byte() byte { return d.data[d.skip(1)] }

func (d *decoder) name() facts.Name {
	b := d.data[d.skip(nameBytes):]
	return facts.Name(b[4])<<32 | facts.Name(binary.LittleEndian.Uint32(b))
}

func (d *decoder) number() uint64 {
	if d.at < len(d.data) && d.data[d.at] < 0x80 {
		d.at++
		return uint64(d.data[d.at-1])
	}
	n, size := binary.Uvarint(d.data[d.at:])
	d.check(size > 0)
	d.at += size
	return n
}

func (d *decoder) step() int64 {
	n := d.number()
	return int64(n>>1) ^ -int64(n&1)
}

// count reads a length, or the number of some items of which each takes at least a byte.
func (d *decoder) count() int {
	n := d.number()
	d.check(n <= uint64(len(d.data)-d.at))
	return int(n)
}

// earlier reads what appendDistance wrote.
func (d *decoder) earlier(index, none int) int {
	distance := d.number()
	if d.check(distance <= uint64(index)); distance == 0 {
		return none
	}
	return index - int(distance)
}

func (d *decoder) scope(index int64) int32 {
	d.check(index >= facts.TopLevel && index < int64(d.definitions))
	return int32(index)
}

func (d *decoder) expr(index int64) facts.ExprID {
	d.check(index == 0 || index > 0 && index < int64(d.exprs))
	return facts.ExprID(index)
}

// readHead returns the decoder of the record's references, and goes on after them.
func (d *decoder) readHead() decoder {
	d.definitions = d.count()
	d.exprs = d.count()
	refs := *d
	refs.data, refs.at = d.take(d.count()), 0
	return refs
}

// appendRefsTo appends the references to one name.
func (d *decoder) appendRefsTo(dst []facts.Ref, wanted facts.Name) []facts.Ref {
	for d.at < len(d.data) {
		name := d.name()
		if name == wanted {
			return d.appendGroup(dst, name, facts.TopLevel, math.MaxInt32)
		} else if name > wanted {
			break
		}
		d.skip(d.count())
	}
	return dst
}

// refsIn returns, by name, the references in the definitions from first up to end.
func (d *decoder) refsIn(first, end int32) (refs []facts.Ref) {
	for d.at < len(d.data) {
		refs = d.appendGroup(refs, d.name(), first, end)
	}
	return refs
}

func sortByLine(refs []facts.Ref) {
	slices.SortStableFunc(refs, func(a, b facts.Ref) int { return cmp.Compare(a.Line, b.Line) })
}

func (d *decoder) appendGroup(dst []facts.Ref, name facts.Name, first, end int32) []facts.Ref {
	length := d.count()
	after := d.at + length
	for r := (facts.Ref{Name: name, From: facts.TopLevel}); d.at < after; {
		flags := d.number()
		r.Line += uint32(flags >> refFlagBits)
		if flags&newFromFlag != 0 {
			r.From = d.scope(int64(r.From) + d.step())
		}
		if flags&newOnFlag != 0 {
			r.On = d.expr(int64(d.number()))
		}
		if flags&newShapeFlag != 0 {
			shape := d.byte()
			r.Role, r.Form = facts.Role(shape%(1<<formShift)), facts.Form(shape%(1<<argumentsShift)>>formShift)
			if r.Arguments, r.Labels = shape>>argumentsShift, 0; r.Arguments == manyArguments {
				r.Arguments = d.byte()
				r.Labels = facts.Labels(d.number())
			}
		}
		if r.From >= first && r.From < end {
			dst = append(dst, r)
		}
	}
	d.check(d.at == after)
	return dst
}

// readFile reads what follows the references.
func (d *decoder) readFile() *facts.File {
	f := &facts.File{Imports: d.readImports(), Definitions: d.readDefinitions(), Exprs: d.readExprs()}
	f.Bindings = make([]facts.Binding, d.count())
	for i := range f.Bindings {
		b := facts.Binding{Name: d.name(), Scope: d.scope(d.step()), Value: d.expr(int64(d.number()))}
		flags := d.byte()
		b.Exported, b.Hidden = flags&exportedFlag != 0, flags&hiddenFlag != 0
		f.Bindings[i] = b
	}
	f.Package = d.expr(int64(d.number()))
	for _, x := range f.Exprs {
		switch x.Op {
		case facts.Defined, facts.Self, facts.Super:
			d.check(uint32(x.N) < uint32(len(f.Definitions)))
		case facts.Free, facts.Enclosing, facts.TypeParameter:
			d.scope(int64(x.N))
		case facts.Module:
			d.check(uint32(x.N) < uint32(len(f.Imports)))
		}
	}
	return f
}

// appendImports appends the imports that fit, and copies the strings of no others.
func (d *decoder) appendImports(dst []facts.Import, fits func(facts.Import) bool) []facts.Import {
	text := func() string {
		b := d.take(d.count())
		return unsafe.String(unsafe.SliceData(b), len(b))
	}
	var i facts.Import
	for range d.count() {
		i.Path, i.Item = text(), text()
		i.Line += uint32(d.step())
		if i.Kind = facts.ImportKind(d.byte()); fits(i) {
			i.Path, i.Item = strings.Clone(i.Path), strings.Clone(i.Item)
			dst = append(dst, i)
		}
	}
	return dst
}

func (d *decoder) readImports() []facts.Import {
	imports := make([]facts.Import, d.count())
	start, ahead := d.at, *d
	for range imports {
		ahead.skip(ahead.count())
		ahead.skip(ahead.count())
		ahead.step()
		ahead.skip(1)
	}
	all := string(d.data[start:ahead.at]) // One copy holds all the strings.
	text := func() string {
		length := d.count()
		return all[d.skip(length)-start:][:length]
	}
	var line uint32
	for i := range imports {
		path, item := text(), text()
		line += uint32(d.step())
		imports[i] = facts.Import{Path: path, Item: item, Line: line, Kind: facts.ImportKind(d.byte())}
	}
	return imports
}

func (d *decoder) readDefinitions() []facts.Definition {
	definitions := make([]facts.Definition, d.definitions)
	next := facts.Definition{Parent: facts.TopLevel}
	var lastType, lastOwner facts.ExprID
	for i := range definitions {
		next.Name, next.Type, next.Owner = d.name(), 0, 0
		flags := d.byte()
		if step := flags >> definitionFlagBits; step == longStep {
			next.Line += uint32(d.step())
		} else {
			next.Line += uint32(step)
		}
		if flags&newKindFlag != 0 {
			next.Kind = symbol.Kind(d.byte())
			traits := d.number()
			next.Traits, next.Local = symbol.Traits(traits>>1), traits&1 != 0
		}
		if flags&newParentFlag != 0 {
			next.Parent = int32(d.earlier(i, facts.TopLevel))
		}
		if flags&hasTypeFlag != 0 {
			lastType = d.expr(int64(lastType) + d.step())
			next.Type = lastType
		}
		if flags&hasOwnerFlag != 0 {
			lastOwner = d.expr(int64(lastOwner) + d.step())
			next.Owner = lastOwner
		}
		definitions[i] = next
	}
	return definitions
}

func (d *decoder) readExprs() []facts.Expr {
	exprs := make([]facts.Expr, d.exprs)
	for i := 1; i < len(exprs); i++ {
		x, flags := &exprs[i], d.byte()
		x.Op = facts.Op(flags % (1 << opBits))
		if d.check(x.Op < facts.OpCount); flags&hasNameFlag != 0 {
			x.Name = d.name()
		}
		if flags&hasNFlag != 0 {
			x.N = int32(d.step())
		}
		if flags&hasOperandFlag != 0 {
			x.A, x.B = facts.ExprID(d.earlier(i, 0)), facts.ExprID(d.earlier(i, 0))
		}
	}
	return exprs
}
