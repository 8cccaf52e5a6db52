// Package unity reads the files of Unity projects: serialised assets, .meta files, Zenject bindings and xLua hotfixes.
//
// A scene, prefab or other asset becomes a listing: a summary, and then each entity with all its components,
// wherever they stand in the file.
//
//	[Unity asset] objects: 2, prefab instances: 0
//	  scripts: guid:0x5608cae0fd6ebbd46b5ad3c03b150682
//	  roots: Ship
//
//	[GameObject, line 24] Ship/Gun
//	  m_IsActive: 0
//	script guid:0x5608cae0fd6ebbd46b5ad3c03b150682, line 51
//	  target: Ship (Transform)
//	Transform, line 38
//	  m_LocalPosition: {x: 0, y: 1, z: 0}
//
// A listing depends on its own file alone, so it names other assets by GUID; see [ReplaceGUIDs].
package unity

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxFileSize is the size of the largest asset that is read, and of the largest listing.
const MaxFileSize = 64 << 20

// The reasons why an asset cannot be read.
var (
	ErrDamaged = errors.New("no objects")
	// ErrTooLarge says that it has too many objects, or gives too long a listing.
	ErrTooLarge = errors.New("too many objects")
)

const (
	signature = "[Unity asset] "
	// The words around a line number of the file, and before a script and a prefab.
	linePrefix, scriptPrefix, prefabPrefix = ", line ", "script ", "instance of "
	// mostListed is how many names a list of children, scripts or prefabs shows.
	mostListed = 40
)

// IsAsset reports whether a file with a certain start is one that [List] reads.
func IsAsset(start []byte) bool {
	return bytes.HasPrefix(start, []byte("--- !u!")) || bytes.Contains(start, []byte("\n--- !u!"))
}

// IsListing reports whether a text came from [List].
func IsListing(text []byte) bool { return bytes.HasPrefix(text, []byte(signature)) }

// List streams a serialised asset and returns its listing. It fails with [ErrDamaged], [ErrTooLarge] or an error of the reader.
func List(file io.Reader) ([]byte, error) {
	in := bufio.NewReaderSize(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), 2*maxField)
	r := reader{types: map[partType]*partType{}}
	if err := eachField(in, r.add); err != nil {
		return nil, err
	}
	if r.finish(); r.count == 0 {
		return nil, ErrDamaged
	}

	// A first pass only measures the listing, since a growing buffer would take several times its size.
	w := writer{hierarchy: newHierarchy(r.first, r.count)}
	w.summary()
	size := len(w.text)
	for _, e := range w.entities {
		w.text = w.text[:0]
		if w.entity(e); size+len(w.text) > MaxFileSize {
			return nil, ErrTooLarge
		}
		size += len(w.text)
	}
	w.text = make([]byte, 0, size)
	w.summary()
	for _, e := range w.entities {
		w.entity(e)
	}
	return w.text, nil
}

// writer writes a listing.
type writer struct {
	*hierarchy
	text []byte
}

func (w *writer) write(pieces ...string) {
	for _, piece := range pieces {
		w.text = append(w.text, piece...)
	}
}

func (w *writer) summary() {
	scripts, prefabs := map[GUID]int{}, map[GUID]int{}
	var roots []*entity
	instances := 0
	count := func(p *part) {
		if p.isScript() && p.asset != "" {
			scripts[p.asset]++
		}
	}
	for _, e := range w.entities {
		if count(e.part); e.isInstance() {
			prefabs[e.asset]++
			instances++
		}
		for _, component := range e.components {
			count(component)
		}
		if e.parent == nil && e.isInHierarchy() {
			roots = append(roots, e)
		}
	}
	w.text = fmt.Appendf(w.text, "%sobjects: %d, prefab instances: %d\n", signature, len(w.entities)-instances, instances)
	w.tally("scripts", scripts)
	w.tally("prefabs", prefabs)
	w.list("roots", len(roots), func(i int) { w.write(roots[i].label()) })
}

// tally lists assets, the most used first.
func (w *writer) tally(title string, counts map[GUID]int) {
	delete(counts, "")
	guids := slices.SortedFunc(maps.Keys(counts), func(a, b GUID) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	w.list(title, len(guids), func(i int) {
		if w.write(markPrefix, string(guids[i])); counts[guids[i]] > 1 {
			w.write(" ×", strconv.Itoa(counts[guids[i]]))
		}
	})
}

func (w *writer) list(title string, count int, item func(int)) {
	if count == 0 {
		return
	}
	w.write("  ", title, ": ")
	for i := range min(count, mostListed) {
		if i > 0 {
			w.write(", ")
		}
		item(i)
	}
	if count > mostListed {
		w.write(" and ", strconv.Itoa(count-mostListed), " more")
	}
	w.write("\n")
}

func (w *writer) entity(e *entity) {
	class := e.class
	if e.isScript() && e.ownerID == 0 {
		class = "ScriptableObject"
	}
	w.write("\n[", class)
	w.lineOf(e.part)
	w.text = append(e.appendPath(append(w.text, "] "...)), '\n')

	// Scripts come first, since they are what a reader of code is after.
	order := func(p *part) int {
		if p.isScript() {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(e.components, func(a, b *part) int { return order(a) - order(b) })
	if len(e.components) > 2 { // too many to see at a glance
		w.list("components", len(e.components), func(i int) { w.typeOf(e.components[i]) })
	}
	w.list("children", len(e.children), func(i int) { w.write(e.children[i].label()) })
	if e.asset != "" {
		w.heading(e.part)
	}
	w.body(e.part)
	for _, component := range e.components {
		w.heading(component)
		w.body(component)
	}
}

func (w *writer) heading(p *part) {
	if p.isInstance() {
		w.write(prefabPrefix)
	} else if p.asset != "" {
		w.write(scriptPrefix)
	}
	w.typeOf(p)
	w.lineOf(p)
	w.write("\n")
}

func (w *writer) typeOf(p *part) {
	if p.asset == "" {
		w.write(p.class)
	} else {
		w.write(markPrefix, string(p.asset))
	}
}

// lineOf puts commas into a high line number. Otherwise each line number would add a term to the index.
func (w *writer) lineOf(p *part) {
	const high = 100_000
	w.text = strconv.AppendInt(append(w.text, linePrefix...), int64(p.line), 10)
	if p.line >= high {
		w.text = slices.Insert(w.text, len(w.text)-3, ',')
	}
	if p.line >= 10*high {
		w.text = slices.Insert(w.text, len(w.text)-7, ',')
	}
}

// body writes a part's fields, with the place of what they point to in the same file.
func (w *writer) body(p *part) {
	for rest := p.body; len(rest) > 0 && len(w.text) <= MaxFileSize; {
		var before, number string
		before, rest, _ = strings.Cut(rest, localMark)
		if w.text = append(w.text, before...); len(rest) == 0 {
			return
		}
		number, rest, _ = strings.Cut(rest, "\n")
		id, err := strconv.ParseInt(number, 10, 64)
		if target, ok := w.members[id]; !ok || err != nil {
			w.write("&", number)
		} else if w.text = target.owner.appendPath(w.text); target != target.owner.part {
			w.write(" (")
			w.typeOf(target)
			w.write(")")
		}
		w.write("\n")
	}
}
