package unity

import (
	"cmp"
	"slices"
)

// entity is a GameObject or prefab instance with its components, or an object that stands alone.
type entity struct {
	*part
	components []*part
	parent     *entity
	children   []*entity
	added      bool
}

func (e *entity) label() string {
	if e.isInstance() {
		return cmp.Or(e.name, "(instance)")
	}
	return cmp.Or(e.name, e.class)
}

func (e *entity) isInHierarchy() bool { return e.class == "GameObject" || e.isInstance() }

// appendPath appends the names from the root down to the entity. Of a long path it keeps the end.
func (e *entity) appendPath(dst []byte) []byte {
	const longest, deepest = 200, 32
	var buffer [deepest]*entity
	chain, length := buffer[:0], 0
	for ; e != nil && length < longest && len(chain) < deepest; e = e.parent {
		chain, length = append(chain, e), length+len(e.label())
	}
	if e != nil {
		dst = append(dst, "…/"...)
	}
	for _, above := range slices.Backward(chain) {
		dst = append(append(dst, above.label()...), '/')
	}
	return dst[:len(dst)-1]
}

// hierarchy is the entities of a file.
type hierarchy struct {
	// entities has each before its children, and siblings in the order of the file.
	entities []*entity
	// members has the parts that belong to an entity, by id.
	members map[int64]*part
}

func newHierarchy(first *part, parts int) *hierarchy {
	h := &hierarchy{members: make(map[int64]*part, parts)}
	var all []*entity
	// An owner must be known before what it owns: an instance owns stripped parts, and those own added components.
	for _, inRound := range []func(*part) bool{
		func(p *part) bool { return !p.stripped && p.ownerID == 0 },
		func(p *part) bool { return p.stripped },
		func(p *part) bool { return !p.stripped && p.ownerID != 0 },
	} {
		for p := first; p != nil; p = p.next {
			if inRound(p) {
				all = h.assign(p, all)
			}
		}
	}
	for _, e := range all {
		parentID := e.parentID
		for _, component := range e.components {
			parentID = cmp.Or(parentID, component.parentID)
		}
		if e.parent = h.ownerOf(parentID); e.parent != nil {
			e.parent.children = append(e.parent.children, e)
		}
	}
	h.entities = make([]*entity, 0, len(all))
	for _, e := range all {
		if e.parent == nil {
			h.addTree(e)
		}
	}
	for _, e := range all { // a bad merge can leave a cycle of parents, which no root leads to
		h.addTree(e)
	}
	return h
}

func (h *hierarchy) ownerOf(id int64) *entity {
	if member := h.members[id]; member != nil && id != 0 {
		return member.owner
	}
	return nil
}

// assign gives a part to its entity, or adds a new entity to all.
func (h *hierarchy) assign(p *part, all []*entity) []*entity {
	owner := h.ownerOf(p.ownerID)
	switch {
	case owner == nil && p.stripped:
		return all
	case owner == nil:
		owner = &entity{part: p}
		all = append(all, owner)
	case !p.stripped, p.isScript() && p.asset != "": // a stripped part is listed only if it names its script
		owner.components = append(owner.components, p)
	}
	h.members[p.id], p.owner = p, owner
	return all
}

// addTree adds an entity and all below it to the list.
func (h *hierarchy) addTree(top *entity) {
	for stack := []*entity{top}; len(stack) > 0; {
		e := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; e.added {
			continue
		}
		e.added, h.entities = true, append(h.entities, e)
		for _, child := range slices.Backward(e.children) {
			stack = append(stack, child)
		}
	}
}
