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
	rest []byte
	file *storage.File
	// The counts of the record's definitions and expressions.
	definitions, exprs int
}

func (d *decoder) check(ok bool) {
	if !ok {
		d.file.Reject()
	}
}

func (d *decoder) take(length int) (taken []byte) {
	d.check(length <= len(d.rest))
	taken, d.rest = d.rest[:length], d.rest[length:]
	return taken
}

func (d *decoder) byte() byte { return d.take(1)[0] }

func (d *decoder) name() facts.Name {
	b := d.take(nameBytes)
	return facts.Name(binary.LittleEndian.Uint32(b)) | facts.Name(b[4])<<32
}

func (d *decoder) number() uint64 {
	if len(d.rest) > 0 && d.rest[0] < 0x80 {
		n := d.rest[0]
		d.rest = d.rest[1:]
		return uint64(n)
	}
	n, size := binary.Uvarint(d.rest)
	d.check(size > 0)
	d.rest = d.rest[size:]
	return n
}

func (d *decoder) step() int64 {
	n := d.number()
	return int64(n>>1) ^ -int64(n&1)
}

// count reads a length, or the number of some items of which each takes at least a byte.
func (d *decoder) count() int {
	n := d.number()
	d.check(n <= uint64(len(d.rest)))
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
	refs.rest = d.take(d.count())
	return refs
}

// appendRefsTo appends the references to one name.
func (d *decoder) appendRefsTo(dst []facts.Ref, wanted facts.Name) []facts.Ref {
	for len(d.rest) > 0 {
		name := d.name()
		if group := d.take(d.count()); name == wanted {
			return d.appendGroup(dst, name, group, facts.TopLevel, math.MaxInt32)
		} else if name > wanted {
			break
		}
	}
	return dst
}

// refsIn returns, by name, the references in the definitions from first up to end.
func (d *decoder) refsIn(first, end int32) (refs []facts.Ref) {
	for len(d.rest) > 0 {
		name := d.name()
		refs = d.appendGroup(refs, name, d.take(d.count()), first, end)
	}
	return refs
}

func sortByLine(refs []facts.Ref) {
	slices.SortStableFunc(refs, func(a, b facts.Ref) int { return cmp.Compare(a.Line, b.Line) })
}

func (d *decoder) appendGroup(dst []facts.Ref, name facts.Name, group []byte, first, end int32) []facts.Ref {
	after := d.rest
	d.rest = group
	for r := (facts.Ref{Name: name, From: facts.TopLevel}); len(d.rest) > 0; {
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
	d.rest = after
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
		d.check((x.Op != facts.Defined || uint32(x.N) < uint32(len(f.Definitions))) && (x.Op != facts.Module || uint32(x.N) < uint32(len(f.Imports))))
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
	ahead := *d
	for range imports {
		ahead.take(ahead.count())
		ahead.take(ahead.count())
		ahead.step()
		ahead.byte()
	}
	// One copy holds all the strings.
	all, end := string(d.rest[:len(d.rest)-len(ahead.rest)]), len(d.rest)
	text := func() string {
		length := len(d.take(d.count()))
		return all[end-len(d.rest)-length:][:length]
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
