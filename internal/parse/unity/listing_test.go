package unity_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"sindexer/internal/parse/symbol"
	"sindexer/internal/parse/unity"
	u "sindexer/internal/parse/unity/unitytest"
)

// list returns a listing with the number of each asset in place of its GUID.
func list(t *testing.T, file string) string {
	t.Helper()
	listing, err := unity.List(strings.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	return string(unity.ReplaceGUIDs(listing, func(g unity.GUID) string { return "#" + strings.TrimLeft(string(g[6:]), "0") }))
}

// The parts are out of order, as Unity sorts them by id.
var ship = u.Header + u.Script(5, 20, 1, `  m_Enabled: 1
  target: {fileID: 11}
  spare: {fileID: 0}
  shot: {fileID: 7, guid: `+u.GUID(2)+`,
    type: 3}
  motto: 'it''s
    long'
  label: "\u5F39\uD83D\uDE80\n"
`) + u.Object(20, 10, "Gun") + u.Instance(30, 20, 2, "Shot") + u.Object(10, 0, "'Ship: 1'") + `--- !u!1 &40 stripped
GameObject:
  m_PrefabInstance: {fileID: 30}
` + u.Script(41, 40, 3, "  m_Enabled: 0\n")

const shipListing = `[Unity asset] objects: 2, prefab instances: 1
  scripts: #1, #3
  prefabs: #2
  roots: Ship: 1

[GameObject, line 37] Ship: 1
  children: Gun
Transform, line 43
  m_LocalPosition: {x: 10, y: 0, z: 0}

[GameObject, line 15] Ship: 1/Gun
  children: Shot
script #1, line 3
  target: Ship: 1 (Transform)
  spare: none
  shot: #2
  motto: it's long
  label: 弹🚀\n
Transform, line 21
  m_LocalPosition: {x: 20, y: 0, z: 0}

[PrefabInstance, line 26] Ship: 1/Gun/Shot
instance of #2, line 26
  changes to &10:
    m_Name: Shot
script #3, line 51
  m_Enabled: 0
`

func TestListingHoweverTheFileIsSaved(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(ship)
	if err != nil {
		t.Fatal(err)
	}
	for name, file := range map[string]string{
		"plain": ship, "CRLF": strings.ReplaceAll(ship, "\n", "\r\n"), "BOM": "\uFEFF" + ship, "UTF-16": wide,
		"trailing spaces": strings.ReplaceAll(ship, "\n", "  \n"), "no last line end": strings.TrimSuffix(ship, "\n"),
	} {
		if got := list(t, file); got != shipListing {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}

func TestOddAssetsLoseNoObject(t *testing.T) {
	for name, c := range map[string]struct{ file, want string }{
		"cycle":            {u.Object(10, 20, "A") + u.Object(20, 10, "B"), "objects: 2,"},
		"missing parent":   {u.Object(10, 90, "A"), "] A\n"},
		"missing object":   {u.Script(5, 90, 1, "  speed: 3\n"), "script #1, line 3\n  speed: 3\n"},
		"ScriptableObject": {u.Script(5, 0, 1, "  m_Name: Sword\n"), "[ScriptableObject, line 3] Sword\n"},
		"cut short":        {u.Object(10, 0, "A") + "--- !u!114 &5\nMonoBehaviour:\n  m_Script: {fileID: 1, gu", "] A\n"},
		"encoded data":     {u.Script(5, 0, 1, "  map: "+strings.Repeat("ff", 50_000)+"\n  after: 1\n"), "map: … data in line 7\n  after: 1\n"},
		"false heading":    {u.Script(5, 0, 1, "  a: 1\n[GameObject] B\n"), "\n  [GameObject] B\n"},
		"high line":        {strings.Repeat("\n", 1_234_564) + u.Object(10, 0, "A"), "line 1,234,567] A"},
	} {
		if got := list(t, u.Header+c.file); !strings.Contains(got, c.want) {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}

func TestAssetWithoutObjectsIsDamaged(t *testing.T) {
	if _, err := unity.List(strings.NewReader(strings.ReplaceAll(ship, "\n", "\r"))); !errors.Is(err, unity.ErrDamaged) {
		t.Errorf("got %v", err)
	}
}

func TestReferencesCannotExpandWithoutBound(t *testing.T) {
	name := strings.Repeat("n", 120)
	file := u.Header + u.Object(10, 0, name) + u.Object(20, 10, name) + u.Script(5, 0, 1, "  all:\n"+strings.Repeat("  - {fileID: 20}\n", 300_000))
	if _, err := unity.List(strings.NewReader(file)); !errors.Is(err, unity.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestEntitiesAndUses(t *testing.T) {
	listing, err := unity.List(strings.NewReader(ship))
	if err != nil {
		t.Fatal(err)
	}
	var names, uses []string
	for _, d := range unity.AppendEntities(nil, listing) {
		names = append(names, fmt.Sprintf("%s in %s", d.Name.Of(listing), d.Owner.Of(listing)))
		if whole := unity.EntitySpan(listing, symbol.Span{Start: d.Span.End - 2, End: d.Span.End - 1}); whole != d.Span {
			t.Errorf("%s is widened to %q", d.Name.Of(listing), whole.Of(listing))
		}
	}
	if want := []string{"Ship: 1 in ", "Gun in Ship: 1", "Shot in Ship: 1/Gun"}; !slices.Equal(names, want) {
		t.Errorf("entities: %q", names)
	}
	for use := range unity.Uses(listing, unity.GUID(u.GUID(2))) {
		uses = append(uses, fmt.Sprint(use.Entity, " ", use.Line, " ", use.Instance))
	}
	if want := []string{"Ship: 1/Gun 3 false", "Ship: 1/Gun/Shot 26 true"}; !slices.Equal(uses, want) {
		t.Errorf("uses: %q", uses)
	}
}
