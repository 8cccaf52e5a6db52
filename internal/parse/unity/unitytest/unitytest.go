// Package unitytest builds the files of small Unity projects for tests.
package unitytest

import "fmt"

// Header starts every asset that is saved as text.
const Header = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"

// GUID returns the GUID of the asset with a number.
func GUID(asset int) string { return fmt.Sprintf("c0ffee%026d", asset) }

// Meta returns the .meta file of the asset with a number.
func Meta(asset int) string { return "fileFormatVersion: 2\nguid: " + GUID(asset) + "\n" }

// Object returns a GameObject and its Transform, whose id is the next. The parent is another's id, or 0.
func Object(id, parent int, name string) string {
	return fmt.Sprintf(`--- !u!1 &%d
GameObject:
  m_Component:
  - component: {fileID: %d}
  m_Name: %s
  m_IsActive: 1
--- !u!4 &%[2]d
Transform:
  m_GameObject: {fileID: %[1]d}
  m_LocalPosition: {x: %[1]d, y: 0, z: 0}
  m_Father: {fileID: %[4]d}
`, id, id+1, name, transformOf(parent))
}

func transformOf(object int) int { return object + min(object, 1) }

// Script returns a component of an object, or a ScriptableObject if that is 0. Fields are indented lines.
func Script(id, object, asset int, fields string) string {
	return fmt.Sprintf(`--- !u!114 &%d
MonoBehaviour:
  m_GameObject: {fileID: %d}
  m_Script: {fileID: 11500000, guid: %s, type: 3}
%s`, id, object, GUID(asset), fields)
}

// Instance returns a renamed instance of a prefab.
func Instance(id, parent, asset int, name string) string {
	return fmt.Sprintf(`--- !u!1001 &%d
PrefabInstance:
  m_Modification:
    m_TransformParent: {fileID: %d}
    m_Modifications:
    - target: {fileID: 10, guid: %s,
        type: 3}
      propertyPath: m_Name
      value: %s
      objectReference: {fileID: 0}
  m_SourcePrefab: {fileID: 100100000, guid: %[3]s, type: 3}
`, id, transformOf(parent), GUID(asset), name)
}
