package roots

import (
	"fmt"
	"path/filepath"
	"strings"

	"sindexer/internal/config"
	"sindexer/internal/files/paths"
	"sindexer/internal/files/walk"
	"sindexer/internal/index/live"
	"sindexer/internal/render"
)

// Within returns a registry for callers who may see only some roots. It shares r's indexes, and closes with r.
//
// It answers from those roots' own indexes and from no other, so it refuses a folder that they leave out, such as
// an ignored one, and it indexes and clears only whole roots. Other collections do not exist for it.
func (r *Registry) Within(folders []string) *Registry {
	confined := &Registry{core: r.core, outer: r}
	for _, root := range folders {
		if absolute, err := filepath.Abs(root); err == nil && root != "" {
			confined.allowed = append(confined.allowed, absolute)
		}
	}
	return confined
}

// Served returns the roots of a confined registry as they are now, since a link to one may be moved to another.
func (r *Registry) Served() (roots []string) {
	for _, root := range r.allowed {
		if f, err := r.outer.NameFolder(root); err == nil {
			roots = append(roots, f.Dir)
		}
	}
	return roots
}

// Confined reports whether the registry serves only some roots.
func (r *Registry) Confined() bool { return r.outer != nil }

// ServedRoot returns the innermost served root that holds dir, or "".
func (r *Registry) ServedRoot(dir string) (nearest string) {
	for _, root := range r.Served() {
		// On Windows Below ignores case, yet a folder there can be told to respect it.
		if _, inside := paths.Below(root, dir); inside && strings.HasPrefix(dir, root) && len(root) > len(nearest) {
			nearest = root
		}
	}
	return nearest
}

// admit refuses a folder that a confined engine does not serve, in the same words whether or not it exists.
func (r *Registry) admit(f paths.Folder) error {
	if !r.Confined() {
		return nil
	}
	root := r.ServedRoot(f.Dir)
	if root == "" || !walk.Covers(root, f.Dir, r.Shared.WalkOptions(config.Settings{})) {
		// The list is the answer, so only the caller's path is cut short.
		return render.WholeError(render.BriefLine(f.Given) + " is not a folder that is served; " +
			"give one of these, or an indexed folder inside one: " + strings.Join(r.Served(), ", "))
	}
	identity, err := live.ReadIdentity(r.Home.IndexOf(root))
	if identity.Settings.FollowSymlinks || err != nil && r.Config.Settings.FollowSymlinks {
		return fmt.Errorf("the index of %s follows symlinks, which may lead out of it; "+
			"to serve it, run 'sindexer index' on it with FOLLOW_SYMLINKS=0", root)
	}
	return nil
}

// AdmitAsRoot keeps a confined engine from making or deleting the index of a part of a root.
func (r *Registry) AdmitAsRoot(f paths.Folder) error {
	if root := r.ServedRoot(f.Dir); r.Confined() && root != f.Dir {
		return fmt.Errorf("%s has no index of its own here; give %s", f.Given, root)
	}
	return nil
}
