package pipeline

import (
	"fmt"
	"strings"

	"sindexer/internal/files/walk"
	"sindexer/internal/index/live"
)

// Within returns an engine for callers who may see only some roots. It shares e's indexes, and closes with e.
//
// It answers from those roots' own indexes and from no other, so it refuses a folder that they leave out, such as
// an ignored one, and it indexes and clears only whole roots. Other collections do not exist for it.
func (e *Engine) Within(roots []string) *Engine {
	confined := &Engine{core: e.core, served: []string{}}
	for _, root := range roots {
		if f, err := e.nameFolder(root); err == nil {
			confined.served = append(confined.served, f.dir)
		}
	}
	return confined
}

func (e *Engine) confined() bool { return e.served != nil }

// servedRoot returns the innermost served root that holds dir, or "".
func (e *Engine) servedRoot(dir string) (nearest string) {
	for _, root := range e.served {
		// On Windows pathBelow ignores case, yet a folder there can be told to respect it.
		if _, inside := pathBelow(root, dir); inside && strings.HasPrefix(dir, root) && len(root) > len(nearest) {
			nearest = root
		}
	}
	return nearest
}

// admit refuses a folder that a confined engine does not serve, in the same words whether or not it exists.
func (e *Engine) admit(f folder) error {
	if !e.confined() {
		return nil
	}
	root := e.servedRoot(f.dir)
	if root == "" || !walk.Covers(root, f.dir, e.shared.WalkOptions(Settings{})) {
		// The list is the answer, so only the caller's path is cut short.
		return &briefError{message: BriefLine(f.given) + " is not a folder that is served; " +
			"give one of these, or an indexed folder inside one: " + strings.Join(e.served, ", ")}
	}
	identity, err := live.ReadIdentity(e.storeOf(root))
	if identity.Settings.FollowSymlinks || err != nil && e.config.Settings.FollowSymlinks {
		return fmt.Errorf("the index of %s follows symlinks, which may lead out of it; "+
			"to serve it, run 'sindexer index' on it with FOLLOW_SYMLINKS=0", root)
	}
	return nil
}

// admitAsRoot keeps a confined engine from making or deleting the index of a part of a root.
func (e *Engine) admitAsRoot(f folder) error {
	if root := e.servedRoot(f.dir); e.confined() && root != f.dir {
		return fmt.Errorf("%s has no index of its own here; give %s", f.given, root)
	}
	return nil
}
