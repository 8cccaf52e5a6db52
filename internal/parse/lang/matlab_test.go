package lang

import "testing"

func TestObjCOrMatlab(t *testing.T) {
	for text, want := range map[string]string{
		"": "objc", "#import \"A.h\"\n": "objc", "// a = 1\n": "objc", "int a = 1;\n@implementation A\n@end\n": "objc",
		"\n% A note.\n": "matlab", "function y = f(x)\n": "matlab", "classdef A\nend\n": "matlab", "a = 1;\nplot(a)\n": "matlab",
	} {
		if l, label := Detect("a.m", []byte(text)); l.Name != want || label != "m" {
			t.Errorf("%q is %s, labelled %s; want %s", text, l.Name, label, want)
		}
	}
}
