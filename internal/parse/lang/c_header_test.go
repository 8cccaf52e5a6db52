package lang

import "testing"

func TestHeaderLanguage(t *testing.T) {
	for want, texts := range map[string][]string{
		"c": {
			"#include <stdio.h>\nint f(void);\n",
			"/*\nclass Widget {\n namespace a {\n*/\n// template <class T>\nint x; /* a::b\nusing x\n*/\n",
			"#ifdef __cplusplus\nextern \"C\" {\n#endif\nint f(void);\n",
			"struct class *class;\nvoid f(void) {\n\tclass = 1;\n\tnamespace->x = template;\n}\n",
			"asm(\"nop\" :::\"memory\");\nconst char *s = \"a::b\";\nasm(x\n::\"r\"(y));\n",
			"struct a {\n\tunsigned int\n\t\tprivate:1;\n};\n",
		},
		"cpp": {
			"/* A. */\nclass Widget {\n", "namespace {\n", "template<typename T> T f();\n", "#include <vector>\n",
			"struct A {\n public:\n", "std::string name();\n", "enum class Color { red };\n",
			"// see a/*\nusing Id = int;\n", "#ifdef __cplusplus\nnamespace a {\n",
		},
		"objc": {"@interface Cart : NSObject\n"},
	} {
		for _, text := range texts {
			if got := headerLanguage([]byte(text)); got != want {
				t.Errorf("%q is taken for %s", text, got)
			}
		}
	}
}
