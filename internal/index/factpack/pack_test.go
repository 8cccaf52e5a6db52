package factpack

import (
	"cmp"
	"errors"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"sindexer/internal/parse/facts"
	"sindexer/storage"
)

// fill gives each exported field some value, so that one which the codec does not know fails the test.
func fill(r *rand.Rand, v reflect.Value) {
	switch {
	case v.Kind() == reflect.Struct:
		for i := range v.NumField() {
			if v.Field(i).CanSet() {
				fill(r, v.Field(i))
			}
		}
	case v.Kind() == reflect.Slice:
		count := 1 + r.IntN(20)
		v.Set(reflect.MakeSlice(v.Type(), count, count))
		for i := range count {
			fill(r, v.Index(i))
		}
	case v.Kind() == reflect.String:
		v.SetString("lib/größe.h"[:r.IntN(13)])
	case v.Kind() == reflect.Bool:
		v.SetBool(r.IntN(2) == 0)
	case v.CanInt():
		v.SetInt(r.Int64N(1<<r.IntN(32)) - 1)
	default:
		v.SetUint(r.Uint64N(1 << (r.IntN(2) * r.IntN(facts.NameBits+1))))
	}
}

// randomFile returns facts whose indexes are in range.
func randomFile(r *rand.Rand) *facts.File {
	f := new(facts.File)
	fill(r, reflect.ValueOf(f).Elem())
	scope := func(count int) int32 { return r.Int32N(int32(count)+1) - 1 }
	expr := func(count int) facts.ExprID { return facts.ExprID(r.IntN(2) * r.IntN(max(count, 1))) }
	f.Package = expr(len(f.Exprs))
	for i := range f.Definitions {
		d := &f.Definitions[i]
		d.Parent, d.Type, d.Owner = scope(i), expr(len(f.Exprs)), expr(len(f.Exprs))
	}
	for i := range f.Bindings {
		f.Bindings[i].Scope, f.Bindings[i].Value = scope(len(f.Definitions)), expr(len(f.Exprs))
	}
	for i := range f.Refs {
		ref := &f.Refs[i]
		ref.From, ref.On, ref.Role, ref.Form = scope(len(f.Definitions)), expr(len(f.Exprs)), ref.Role%8, ref.Form%4
		ref.Name, ref.Line = facts.Name(1+r.IntN(4))<<r.IntN(2)<<36, ref.Line<<5|uint32(i)
	}
	slices.SortFunc(f.Refs, func(a, b facts.Ref) int { return cmp.Compare(a.Line, b.Line) })
	indexing := []facts.Op{facts.Defined, facts.Self, facts.Super, facts.Free, facts.Enclosing, facts.TypeParameter, facts.Module}
	for i := range f.Exprs {
		x := &f.Exprs[i]
		if x.A, x.B, x.Op = expr(i), expr(i), x.Op%facts.OpCount; slices.Contains(indexing, x.Op) {
			x.N = r.Int32N(int32(min(len(f.Definitions), len(f.Imports))))
		}
	}
	f.Exprs[0] = facts.Expr{}
	return f
}

func randomPack(count int) (files []*facts.File, content storage.Content) {
	r := rand.New(rand.NewPCG(1, 2))
	var builder Builder
	for i := range count {
		files = append(files, randomFile(r))
		builder.Add(ID(i), files[i])
	}
	return files, builder.Encode()
}

func TestPackGivesBackWhatWasAdded(t *testing.T) {
	files, content := randomPack(300)
	p, err := Open(storage.InMemory(content))
	if err != nil {
		t.Fatal(err)
	}
	for number, want := range files {
		got := p.Facts(number)
		if got.Refs = p.AllRefs(number); !reflect.DeepEqual(got, want) || !slices.Equal(p.Imports(number), want.Imports) {
			t.Fatalf("file %d came back as\n%+v, not\n%+v", number, got, want)
		}
		from := want.Refs[0].From
		inside := slices.DeleteFunc(slices.Clone(want.Refs), func(r facts.Ref) bool { return r.From != from })
		if refs := p.RefsIn(number, from, from+1); !slices.Equal(refs, inside) {
			t.Fatalf("file %d has in one definition the references %v, not %v", number, refs, inside)
		}
		name := want.Refs[0].Name
		named := slices.DeleteFunc(slices.Clone(want.Refs), func(r facts.Ref) bool { return r.Name != name })
		if refs := p.Refs(nil, number, name); !slices.Equal(refs, named) {
			t.Fatalf("file %d has the references %v, not %v", number, refs, named)
		}
		for key := range want.Keys() {
			if !slices.Contains(slices.Collect(p.Holders(key)), number) {
				t.Fatalf("file %d is not found by its key %x", number, key)
			}
		}
	}
	strays := 0
	for name := range facts.Name(10_000) {
		strays += min(len(slices.Collect(p.Holders(facts.Refers.Of(name<<20|7)))), 1)
	}
	if strays > 100 {
		t.Errorf("%d of 10,000 keys that no file has found some", strays)
	}
}

// Whatever its bytes, a pack is read or declared damaged, and its facts can be used without checks.
func FuzzPack(f *testing.F) {
	_, c := randomPack(3)
	f.Add(c[fileSection][0], c[recordSection][0], c[bucketSection][0], c[entrySection][0])
	f.Fuzz(func(t *testing.T, files, records, buckets, entries []byte) {
		p, err := Open(storage.InMemory(storage.Content{{files}, {records}, {buckets}, {entries}}))
		if err == nil {
			err = storage.Guard(func() error {
				var copied Builder
				for number := range p.IDs {
					copied.Copy(p, number)
					for _, ref := range p.AllRefs(number) {
						p.Refs(nil, number, ref.Name)
						for holder := range p.Holders(facts.Refers.Of(ref.Name)) {
							p.Imports(holder)
						}
					}
				}
				return nil
			})
		}
		if err != nil && !errors.Is(err, storage.ErrDamaged) {
			t.Fatal(err)
		}
	})
}

func TestAnExpressionOfADefinitionThatIsNotThereIsDamage(t *testing.T) {
	for _, op := range []facts.Op{facts.Defined, facts.Self, facts.Super, facts.Free, facts.Enclosing, facts.TypeParameter} {
		for _, number := range []int32{-2, 0} {
			var builder Builder
			builder.Add(1, &facts.File{Exprs: []facts.Expr{{}, {Op: op, N: number}}})
			pack, err := Open(storage.InMemory(builder.Encode()))
			if err != nil {
				t.Fatal(err)
			}
			if err := storage.Guard(func() error { pack.Facts(0); return nil }); !errors.Is(err, storage.ErrDamaged) {
				t.Errorf("form %d of definition %d: %v", op, number, err)
			}
		}
	}
}
