package pipeline

import "sindexer/pipeline/unityproject"

// unity returns the Unity projects of a view, of which there may be none.
func (v *view) unity() *unityproject.Project {
	if v.project == nil {
		v.project = &unityproject.Project{Set: &v.Set, Texts: v.texts, Prefix: v.prefix}
	}
	return v.project
}
