package unity_test

import (
	"fmt"
	"strings"
	"testing"

	"sindexer/internal/parse/unity"
)

func TestBindings(t *testing.T) {
	for source, want := range map[string]string{
		"C.Bind<IFoo>()\n// why\n.To<Foo>().AsSingle().NonLazy();":          "IFoo -> Foo; AsSingle; NonLazy",
		"C.Bind<Map<int, Foo>>().ToSelf();":                                 "Map<int, Foo> -> Map<int, Foo>; default scope",
		`C.Bind(typeof(IA), typeof(IB)).WithId("x").To<Foo>().AsCached();`:  `IA, IB -> Foo; AsCached; WithId("x")`,
		"C.BindInterfacesTo<Foo>().AsTransient();":                          "interfaces of Foo -> Foo; AsTransient",
		"C.BindInterfacesAndSelfTo<Foo>().AsSingle();":                      "Foo and its interfaces -> Foo; AsSingle",
		"Game.Settings _s; void F() { C.BindInstance(_s); }":                "Game.Settings -> Game.Settings; default scope; FromInstance(_s)",
		"C.BindFactory<float, Foo, Foo.Factory>();":                         "factory Foo.Factory -> Foo; default scope",
		"C.BindMemoryPool<Foo>();":                                          "pool MemoryPool<Foo> -> Foo; default scope",
		"C.BindSignal<Died>().ToMethod<Hud>(x => x.Show).FromResolve();":    "signal handler Died -> Hud; default scope; ToMethod(x => x.Show); FromResolve",
		"C.Bind<A>().ByMethod(s => s.Bind<B>());":                           "A -> A; default scope; ByMethod(s => s.Bind<B>())|B -> B; default scope",
		`/* C.Bind<A>(); */ F("C.Bind<B>()", @"""C.Bind<D>()"); s.Bind(at)`: "",
	} {
		var got []string
		for _, b := range unity.Bindings([]byte(source)) {
			got = append(got, b.String())
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%s: got %q", source, got)
		}
	}
}

func TestHotfixes(t *testing.T) {
	for source, want := range map[string]string{
		"\nxlua.hotfix(CS.Game.Player, 'Jump', function() end)":                             "[{2 Game.Player Jump}]",
		"local P = CS.Game.Player\nutil.hotfix_ex(P, \"Jump\", f)":                          "[{2 Game.Player Jump}]",
		"xlua.hotfix(CS.P, {\n['.ctor'] = function() x = 1 end;\nget_Hp = f, Off = nil})":   "[{2 P .ctor} {3 P get_Hp}]",
		"xlua.hotfix(CS.Box(CS.System.Double), 'Open', f)":                                  "[{1 Box Open}]",
		"-- xlua.hotfix(CS.P, 'A', f)\n--[[\nxlua.hotfix(CS.P, 'B', f)]] hotfix(P,'C',nil)": "[]",
	} {
		if got := fmt.Sprint(unity.Hotfixes([]byte(source))); got != want {
			t.Errorf("%s: got %s", source, got)
		}
	}
	embedded := "env.DoString(@\"\nxlua.hotfix(CS.P, \"\"Jump\"\", f)\");"
	if got := fmt.Sprint(unity.EmbeddedHotfixes([]byte(embedded))); got != "[{2 P Jump}]" {
		t.Errorf("embedded: got %s", got)
	}
	h := unity.Hotfix{Class: "Game.Player", Method: "get_Hp"}
	for name, want := range map[string]bool{"Hp": true, "Player.Hp": true, "Player": true, "Enemy.Hp": false, "Jump": false, "layer": false} {
		if h.Replaces(name) != want {
			t.Errorf("Replaces(%q) is not %v", name, want)
		}
	}
}
