package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sindexer/internal/parse/unity/unitytest"
)

// renderer is a component of the size that most objects in a level have.
const renderer = `--- !u!23 &%d
MeshRenderer:
  m_ObjectHideFlags: 0
  m_CorrespondingSourceObject: {fileID: 0}
  m_PrefabInstance: {fileID: 0}
  m_PrefabAsset: {fileID: 0}
  m_GameObject: {fileID: %d}
  m_Enabled: 1
  m_CastShadows: 1
  m_ReceiveShadows: 1
  m_DynamicOccludee: 1
  m_MotionVectors: 1
  m_LightProbeUsage: 1
  m_ReflectionProbeUsage: 1
  m_RayTracingMode: 2
  m_RenderingLayerMask: 1
  m_RendererPriority: 0
  m_Materials:
  - {fileID: 2100000, guid: %s, type: 2}
  m_StaticBatchInfo:
    firstSubMesh: 0
    subMeshCount: 0
  m_StaticBatchRoot: {fileID: 0}
  m_ProbeAnchor: {fileID: 0}
  m_ScaleInLightmap: 1
  m_ReceiveGI: 1
  m_PreserveUVs: 0
  m_AutoUVMaxDistance: 0.5
  m_AutoUVMaxAngle: 89
  m_LightmapParameters: {fileID: 0}
  m_SortingLayerID: 0
  m_SortingOrder: 0
`

// BenchmarkUnityScene has a new process index a 50 MB scene: of objects with a renderer, of bare objects with
// a script each, and of prefab instances.
func BenchmarkUnityScene(b *testing.B) {
	const sceneBytes, idsPerObject, children = 50e6, 10, 20
	scripted := func(id, parent int) string {
		return unitytest.Object(id, parent, fmt.Sprint("Crate ", id)) +
			unitytest.Script(id+2, id, 1, fmt.Sprintf("  weight: %d.%d\n  anchor: {fileID: %d}\n", id%97, id, parent))
	}
	for _, shape := range []struct {
		name   string
		object func(id, parent int) string
	}{
		{"rendered", func(id, parent int) string {
			return scripted(id, parent) + fmt.Sprintf(renderer, id+3, id, unitytest.GUID(id%997))
		}},
		{"bare", scripted},
		{"instances", func(id, _ int) string { return unitytest.Instance(id, 0, id%997, fmt.Sprint("Tree ", id)) }},
	} {
		b.Run(shape.name, func(b *testing.B) {
			var scene strings.Builder
			scene.WriteString(unitytest.Header)
			for n := 1; scene.Len() < sceneBytes; n++ {
				scene.WriteString(shape.object(n*idsPerObject, n/children*idsPerObject))
			}
			root, tool := b.TempDir(), ourIndexer(b)
			must(b, os.WriteFile(filepath.Join(root, "Level.unity"), []byte(scene.String()), 0o600))
			var costs []buildCost
			for b.Loop() {
				costs = append(costs, tool.buildCold(b, root))
			}
			reportBuilds(b, []indexer{tool}, [][]buildCost{costs}, indexedBytes(b, root))
		})
	}
}
