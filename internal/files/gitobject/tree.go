package gitobject

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
)

// Mode is the type of an entry of a tree.
type Mode uint8

// The types of entries. Whether a file is executable is left out.
const (
	Absent Mode = iota
	File
	Symlink
	Submodule
	Folder
)

// Entry is what a tree holds under a name.
type Entry struct {
	Mode Mode
	ID   ID
}

// Change is a file, symlink or submodule that differs between two trees. On one side it may be Absent.
type Change struct {
	Path     string // from the trees' top, with forward slashes
	Old, New Entry
}

// ErrTooManyChanges reports that two trees differ in more paths than the caller would take.
var ErrTooManyChanges = errors.New("too many paths differ")

const maxPathLength = 4096

// Diff returns what differs between two trees, sorted by path. Against the zero ID it lists a whole tree. Past limit
// changes it stops with [ErrTooManyChanges], having done work in proportion to the limit.
func (r *Repository) Diff(ctx context.Context, before, after ID, limit int) ([]Change, error) {
	d := differ{repository: r, limit: limit}
	err := d.compare(ctx, "", before, after)
	return d.changes, err
}

// Changes is [Repository.Diff] from a commit's first parent to the commit. For one that is Cut it is empty.
func (r *Repository) Changes(ctx context.Context, c *Commit, limit int) ([]Change, error) {
	if c.Cut {
		return nil, nil
	}
	var before ID
	if len(c.Parents) > 0 {
		parent, err := r.Commit(c.Parents[0])
		if err != nil {
			return nil, err
		}
		before = parent.Tree
	}
	return r.Diff(ctx, before, c.Tree, limit)
}

// Lookup returns what a tree holds at a path, which may be Absent. The empty path is the tree itself.
func (r *Repository) Lookup(tree ID, path string) (Entry, error) {
	found := Entry{Folder, tree}
	for name := range strings.FieldsFuncSeq(path, func(c rune) bool { return c == '/' }) {
		if found.Mode != Folder {
			return Entry{}, nil
		}
		c, err := r.readTree(found.ID)
		for err == nil && c.mode != Absent && string(c.name) != name {
			err = c.advance()
		}
		if err != nil {
			return Entry{}, err
		}
		found = c.entry()
	}
	return found, nil
}

type differ struct {
	repository *Repository
	changes    []Change
	limit      int
	folders    int
	held       int // the bytes of the trees that are being compared
}

func (d *differ) compare(ctx context.Context, prefix string, before, after ID) error {
	// A few trees that name each other many times over can spell out any number of empty folders.
	const foldersPerChange = 64
	if d.folders++; d.folders/foldersPerChange > d.limit {
		return ErrTooManyChanges
	}
	left, errLeft := d.repository.readTree(before)
	right, errRight := d.repository.readTree(after)
	size := len(left.rest) + len(right.rest)
	if d.held += size; len(prefix) > maxPathLength || d.held > 2*MaxObjectSize {
		return fmt.Errorf("%w: trees are nested too deeply", ErrTooLarge)
	}
	err := cmp.Or(errLeft, errRight, ctx.Err())
	for err == nil && (left.mode != Absent || right.mode != Absent) {
		switch order := left.compare(&right); {
		case order < 0:
			err = cmp.Or(d.differs(ctx, prefix+string(left.name), left.entry(), Entry{}), left.advance())
		case order > 0:
			err = cmp.Or(d.differs(ctx, prefix+string(right.name), Entry{}, right.entry()), right.advance())
		default:
			if left.mode != right.mode || !bytes.Equal(left.sum, right.sum) {
				err = d.differs(ctx, prefix+string(left.name), left.entry(), right.entry())
			}
			err = cmp.Or(err, left.advance(), right.advance())
		}
	}
	d.held -= size
	return err
}

func (d *differ) differs(ctx context.Context, path string, before, after Entry) error {
	switch name := path[strings.LastIndexByte(path, '/')+1:]; {
	case name == "." || name == "..":
		return fmt.Errorf("%w: a tree holds the name %q", ErrCorrupt, name)
	case before.Mode == Folder || after.Mode == Folder:
		return d.compare(ctx, path+"/", before.ID, after.ID)
	case len(d.changes) >= d.limit:
		return ErrTooManyChanges
	}
	d.changes = append(d.changes, Change{path, before, after})
	return nil
}

// cursor stands on an entry of a tree: an octal mode, a space, a name, a zero byte and a hash. At the end it is Absent.
type cursor struct {
	mode            Mode
	name, sum, rest []byte
	hashSize        int
}

func (r *Repository) readTree(id ID) (c cursor, err error) {
	if id.IsZero() || id == r.emptyTree { // git knows the empty tree without storing it
		return cursor{}, nil
	}
	c.hashSize = r.hashSize
	if c.rest, err = r.readAs(id, treeKind); err == nil {
		err = c.advance()
	}
	return c, err
}

func (c *cursor) entry() Entry { return Entry{c.mode, newID(c.sum)} }

func (c *cursor) advance() error {
	if c.mode, c.sum = Absent, nil; len(c.rest) == 0 {
		return nil
	}
	space, bits := 0, uint32(0)
	for ; space < len(c.rest) && c.rest[space]&^7 == '0'; space++ {
		bits = bits<<3 | uint32(c.rest[space]&7)
	}
	end := bytes.IndexByte(c.rest, 0)
	if end <= space+1 || c.rest[space] != ' ' || end+1+c.hashSize > len(c.rest) || bytes.IndexByte(c.rest[:end], '/') >= 0 {
		return fmt.Errorf("%w: a tree cannot be read", ErrCorrupt)
	}
	c.mode, c.name, c.sum, c.rest = modeOf(bits), c.rest[space+1:end], c.rest[end+1:][:c.hashSize], c.rest[end+1+c.hashSize:]
	return nil
}

func modeOf(bits uint32) Mode {
	switch bits & 0o170000 {
	case 0o040000:
		return Folder
	case 0o120000:
		return Symlink
	case 0o160000:
		return Submodule
	}
	return File
}

// compare gives git's order, in which a folder's name ends in a slash. The end of a tree comes last.
func (c *cursor) compare(other *cursor) int {
	if c.mode == Absent || other.mode == Absent {
		return cmp.Compare(other.mode, c.mode)
	}
	n := min(len(c.name), len(other.name))
	if order := bytes.Compare(c.name[:n], other.name[:n]); order != 0 {
		return order
	}
	return cmp.Compare(c.byteAt(n), other.byteAt(n))
}

func (c *cursor) byteAt(i int) byte {
	switch {
	case i < len(c.name):
		return c.name[i]
	case c.mode == Folder:
		return '/'
	}
	return 0
}
