package gitobject

import (
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// ErrUnknownRevision reports a name that leads to no commit.
var ErrUnknownRevision = errors.New("no such branch, tag or commit")

const (
	// maxIndirections bounds a chain of symbolic references or of tags.
	maxIndirections = 10
	maxPackedRefs   = 256 << 20
	minShortHash    = 4
)

// Head returns the commit that is checked out, or [ErrNoCommits].
func (r *Repository) Head() (*Commit, error) {
	id, err := r.readRef("HEAD")
	if err != nil {
		return nil, err
	}
	if id.IsZero() {
		return nil, ErrNoCommits
	}
	return r.peel(id)
}

// Resolve returns the commit that a revision names: a branch, remote, tag, full or short hash or "@", followed by any
// number of "~N", "^N", "^{}" and "^{commit}".
func (r *Repository) Resolve(revision string) (*Commit, error) {
	revision = strings.NewReplacer("^{commit}", "^0", "^{}", "^0").Replace(revision)
	end := strings.IndexAny(revision+"~", "~^")
	commit, err := r.resolveName(revision[:end])
	for steps := revision[end:]; err == nil && steps != ""; {
		operator, rest := steps[0], strings.TrimLeft(steps[1:], "0123456789")
		count := 1
		if digits := steps[1 : len(steps)-len(rest)]; digits != "" {
			count, _ = strconv.Atoi(digits) // an overflow gives the largest number
		}
		switch steps = rest; {
		case operator == '~' && count <= maxCommits:
			for ; count > 0 && err == nil; count-- {
				commit, err = r.parent(commit, 1)
			}
		case operator != '^':
			err = ErrUnknownRevision
		case count > 0:
			commit, err = r.parent(commit, count)
		}
	}
	return commit, err
}

func (r *Repository) parent(c *Commit, number int) (*Commit, error) {
	if r.shallow[c.ID] {
		return nil, fmt.Errorf("%w in this shallow clone", ErrUnknownRevision)
	}
	if number > len(c.Parents) {
		return nil, ErrUnknownRevision
	}
	return r.Commit(c.Parents[number-1])
}

// resolveName tries what gitrevisions(7) lists, in its order.
func (r *Repository) resolveName(name string) (*Commit, error) {
	if name == "@" || name == "HEAD" {
		return r.Head()
	}
	if _, whole := r.parseID(name); !whole {
		for _, form := range []string{"%s", "refs/%s", "refs/tags/%s", "refs/heads/%s", "refs/remotes/%s", "refs/remotes/%s/HEAD"} {
			if id, err := r.readRef(fmt.Sprintf(form, name)); err != nil {
				return nil, err
			} else if !id.IsZero() {
				return r.peel(id)
			}
		}
	}
	var found *Commit
	for _, id := range r.withPrefix(strings.ToLower(name)) {
		commit, err := r.peel(id)
		switch {
		case errors.Is(err, ErrUnknownRevision): // a tree or blob
		case err != nil:
			return nil, err
		case found != nil && found.ID != commit.ID:
			return nil, errors.New("several commits start with that hash")
		default:
			found = commit
		}
	}
	if found == nil {
		return nil, ErrUnknownRevision
	}
	return found, nil
}

// withPrefix returns the objects whose names start with some digits, perhaps more than once.
func (r *Repository) withPrefix(digits string) (ids []ID) {
	lowest, err := hex.DecodeString(digits + strings.Repeat("0", len(digits)%2))
	if err != nil || len(digits) < minShortHash {
		return nil
	}
	for _, p := range r.packs {
		position, _ := p.seek(lowest)
		for name := range slices.Chunk(p.readNames(position, namesPerRead), r.hashSize) {
			ids = append(ids, newID(name))
		}
	}
	for _, store := range r.stores {
		for _, entry := range r.list(filepath.Join(store, digits[:2])) {
			if id, ok := r.parseID(digits[:2] + entry.Name()); ok {
				ids = append(ids, id)
			}
		}
	}
	return slices.DeleteFunc(ids, func(id ID) bool { return !strings.HasPrefix(id.String(), digits) })
}

// peel follows tags to a commit.
func (r *Repository) peel(id ID) (*Commit, error) {
	for range maxIndirections {
		o, err := r.read(id)
		if err != nil {
			return nil, err
		}
		if o.kind == commitKind {
			return r.parseCommit(id, string(o.data))
		}
		line, _, _ := strings.Cut(string(o.data), "\n")
		var ok bool
		if id, ok = r.parseID(strings.TrimPrefix(line, "object ")); !ok || o.kind != tagKind {
			break
		}
	}
	return nil, ErrUnknownRevision
}

// readRef returns what a full name refers to, or the zero ID.
func (r *Repository) readRef(name string) (ID, error) {
	for range maxIndirections {
		if !isRefName(name) {
			return ID{}, nil
		}
		dir := r.commonDir
		if folder, _, _ := strings.Cut(strings.TrimPrefix(name, "refs/"), "/"); !strings.HasPrefix(name, "refs/") ||
			strings.Count(name, "/") > 1 && slices.Contains([]string{"bisect", "worktree", "rewritten"}, folder) {
			dir = r.gitDir
		}
		line, _, _ := strings.Cut(string(r.readOptional(filepath.Join(dir, name))), "\n")
		if line == "" {
			return r.readPackedRef(name)
		}
		target, symbolic := strings.CutPrefix(line, "ref:")
		if !symbolic {
			if id, ok := r.parseID(line[:min(len(line), 2*r.hashSize)]); ok {
				return id, nil
			}
			return ID{}, nil
		}
		name = strings.TrimSpace(target)
	}
	return ID{}, fmt.Errorf("%w: references form a loop", ErrCorrupt)
}

func (r *Repository) readPackedRef(name string) (ID, error) {
	if !strings.HasPrefix(name, "refs/") {
		return ID{}, nil
	}
	if r.packedRefs == "" {
		data, err := r.readFile(filepath.Join(r.commonDir, "packed-refs"), maxPackedRefs)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return ID{}, err
		}
		r.packedRefs = string(data) + "\n"
	}
	if end := strings.Index(r.packedRefs, " "+name+"\n"); end >= 2*r.hashSize {
		if id, ok := r.parseID(r.packedRefs[end-2*r.hashSize : end]); ok {
			return id, nil
		}
	}
	return ID{}, nil
}

// isRefName keeps a name from leading to any other file: it lies under refs, or is in capitals like FETCH_HEAD.
func isRefName(name string) bool {
	if !strings.HasPrefix(name, "refs/") {
		return name != "" && strings.Trim(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == ""
	}
	return fs.ValidPath(name) && filepath.IsLocal(name) &&
		!strings.ContainsFunc(name, func(c rune) bool { return c <= ' ' || c == '\\' || c == ':' })
}
