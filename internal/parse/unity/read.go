package unity

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Limits on what is kept of a file.
const (
	maxParts = 1 << 19
	maxName  = 120
	// Only so many fields are kept of a built-in component and of any other built-in object, since the rest is bulk data
	// such as curves, vertices and tiles. The fields of a script are all kept.
	componentFields, assetFields = 80, 2000
	// longestBlob is the length beyond which a value without spaces is taken for encoded data.
	longestBlob = 400
)

// localMark marks a reference to another part of the same file. In a body, that part's id follows it to the line's end.
const localMark = "\x01"

// part is one YAML document of a file: a GameObject, a component, a prefab instance or any other object.
type part struct {
	id int64
	// ownerID names the GameObject that a component is attached to, or the prefab instance that a stripped part is in.
	// parentID names the parent Transform of a Transform or prefab instance.
	ownerID, parentID int64
	*partType
	name, body string
	line       int32
	// stripped is Unity's word for a placeholder that stands for a part of a prefab instance.
	stripped bool
	// next is the part after it in the file.
	next  *part
	owner *entity
}

// partType is the class and script of a part. Parts of one type share the value, to save memory.
type partType struct {
	class string
	// asset is the script of a MonoBehaviour, or the prefab of an instance.
	asset GUID
}

func (t *partType) isInstance() bool { return t.class == "PrefabInstance" || t.class == "Prefab" }

func (t *partType) isScript() bool { return t.class == "MonoBehaviour" }

// reader collects the parts of a file.
type reader struct {
	first, last *part
	count       int
	types       map[partType]*partType

	// The part being read, its body so far, its number of fields, and the lines of the first and last field left out.
	*part
	text                      []byte
	fields, firstCut, lastCut int
	skipping                  bool // the current top-level field is left out of the body
	// The object and the property that the current override of a prefab instance changes.
	target   int64
	property []byte
}

func (r *reader) add(f *field) error {
	switch {
	case bytes.HasPrefix(f.text, []byte("--- ")):
		return r.open(f)
	case r.part == nil:
	case r.class == "" && len(f.lead) == 0:
		r.setType(partType{class: string(f.key[:min(len(f.key), maxName)])})
	default:
		if f.isTop() {
			r.skipping = r.takeStructure(f)
		}
		if !r.skipping && !r.stripped && (!r.isInstance() || !r.takeChange(f)) {
			r.keep(f.lead, f.key, f)
		}
	}
	return nil
}

// open starts a part at a line such as "--- !u!4 &400000 stripped".
func (r *reader) open(f *field) error {
	if r.finish(); r.count == maxParts {
		return ErrTooLarge
	}
	_, anchor, _ := bytes.Cut(f.text, []byte("&"))
	anchor, stripped := bytes.CutSuffix(anchor, []byte(" stripped"))
	id, _ := strconv.ParseInt(string(anchor), 10, 64)
	r.part = &part{id: id, line: int32(f.line), stripped: stripped}
	r.setType(partType{})
	r.text, r.fields, r.firstCut, r.skipping, r.target = r.text[:0], 0, 0, false, 0
	return nil
}

// finish ends the current part. It drops the "Prefab" object by which an old prefab file describes itself.
func (r *reader) finish() {
	if r.part == nil || r.class == "" || r.class == "Prefab" && r.asset == "" {
		return
	}
	if r.firstCut > 0 {
		r.text = fmt.Appendf(r.text, "  … more in lines %d-%d\n", r.firstCut, r.lastCut)
	}
	if r.body = string(r.text); r.last == nil {
		r.first = r.part
	} else {
		r.last.next = r.part
	}
	r.last, r.count = r.part, r.count+1
}

func (r *reader) setType(t partType) {
	if r.partType = r.types[t]; r.partType == nil {
		r.partType = &partType{strings.Clone(t.class), GUID(strings.Clone(string(t.asset)))} // a copy, so that t does not escape
		r.types[*r.partType] = r.partType
	}
}

// takeStructure notes a top-level field that ties parts together, and reports whether to leave it out of the body.
func (r *reader) takeStructure(f *field) bool {
	to, _ := parseReference(f.value)
	switch string(f.key) {
	case "m_Name":
		r.setName(f.value)
	case "m_GameObject", "m_PrefabInstance", "m_PrefabInternal":
		if r.stripped == (string(f.key) != "m_GameObject") {
			r.ownerID = to.id
		}
	case "m_Father":
		r.parentID = to.id
	case "m_Script", "m_SourcePrefab", "m_ParentPrefab":
		r.setType(partType{r.class, GUID(to.guid)})
		return to.guid != nil || to.id == 0
	case "m_Component", "m_Children", "m_ObjectHideFlags", "m_EditorHideFlags", "m_CorrespondingSourceObject",
		"m_PrefabParentObject", "m_PrefabAsset", "m_IsPrefabParent", "m_IsPrefabAsset", "m_RootOrder", "serializedVersion":
	case "m_EditorClassIdentifier":
		return len(f.value) == 0
	default:
		return isDefault(f.text[topColumn:])
	}
	return true
}

// isDefault reports whether a field has the value that nearly all objects have.
func isDefault(field []byte) bool {
	switch string(field) {
	case "m_Enabled: 1", "m_IsActive: 1", "m_Layer: 0", "m_TagString: Untagged", "m_NavMeshLayer: 0", "m_StaticEditorFlags: 0",
		"m_LocalRotation: {x: 0, y: 0, z: 0, w: 1}", "m_LocalRotation: {x: -0, y: -0, z: -0, w: 1}",
		"m_LocalEulerAnglesHint: {x: 0, y: 0, z: 0}", "m_LocalScale: {x: 1, y: 1, z: 1}", "m_ConstrainProportionsScale: 0":
		return true
	}
	return false
}

func (r *reader) setName(value []byte) {
	name := appendScalar(nil, value)
	name = slices.DeleteFunc(name[:min(len(name), maxName)], func(c byte) bool { return c < ' ' })
	r.name = strings.TrimSpace(strings.ToValidUTF8(string(name), ""))
}

// takeChange shortens the four fields of each change that an instance makes to its prefab to one line.
func (r *reader) takeChange(f *field) bool {
	to, _ := parseReference(f.value)
	switch string(f.key) {
	case "m_Modification", "m_Modifications", "serializedVersion":
	case "m_TransformParent":
		r.parentID = to.id
	case "target":
		if to.id != r.target {
			r.text = append(strconv.AppendInt(append(r.text, "  changes to &"...), to.id, 10), ":\n"...)
		}
		r.target = to.id
	case "propertyPath":
		r.property = appendScalar(r.property[:0], f.value)
	case "value", "objectReference":
		if string(r.property) == "m_Name" && r.name == "" && string(f.key) == "value" {
			r.setName(f.value)
		}
		r.keep([]byte("    "), r.property, f)
	default:
		return len(f.value) == 0 && f.key == nil
	}
	return true
}

// keep adds a field's value to the body, unless it is uninformative or the part has reached its limit of fields.
func (r *reader) keep(lead, key []byte, f *field) {
	to, isReference := parseReference(f.value)
	if !r.isScript() {
		isEmpty := isReference && to.isNull() || string(f.value) == "[]" || len(f.value) == 0 && string(f.key) == "value"
		if isEmpty && bytes.IndexByte(lead, '-') < 0 {
			return
		}
		if r.fields++; r.isFull() && to.guid == nil {
			if r.lastCut = f.line; r.firstCut == 0 {
				r.firstCut = f.line
			}
			return
		}
	}
	text := r.text
	if len(lead) == 0 || lead[0] != ' ' { // only the listing's own lines start in the first column
		text = append(text, "  "...)
	}
	if text = append(text, lead...); key != nil {
		text = append(append(text, key...), ": "...)
	}
	switch {
	case to.guid != nil:
		text = append(append(text, markPrefix...), to.guid...)
	case isReference && to.isNull():
		text = append(text, "none"...)
	case isReference:
		text = strconv.AppendInt(append(text, localMark...), to.id, 10)
	case len(f.value) > longestBlob && !bytes.ContainsAny(f.value, ` \`):
		text = fmt.Appendf(text, "… data in line %d", f.line)
	default:
		if text = appendScalar(text, f.value); len(f.text) >= maxField {
			text = fmt.Appendf(text, "… more in line %d", f.line)
		}
	}
	r.text = append(bytes.TrimRight(text, " "), '\n')
}

func (r *reader) isFull() bool {
	return !r.isInstance() && (r.fields > assetFields || r.ownerID != 0 && r.fields > componentFields)
}
