package unity

import (
	"strings"
)

// Hotfix is a Lua function that xLua runs in place of a member of a C# class.
type Hotfix struct {
	Line int
	// Class is as qualified as the call has it, without "CS.". Method is the runtime's name, such as get_Health or .ctor.
	Class, Method string
}

// Replaces reports whether the hotfix is of a member ("Update" or "Player.Update") or of any member of a class.
func (h Hotfix) Replaces(name string) bool {
	if SameType(h.Class, name) {
		return true
	}
	member := SimpleName(name)
	if owner := strings.TrimRight(strings.TrimSuffix(name, member), ".:"); owner != "" && !SameType(h.Class, owner) {
		return false
	}
	for _, accessor := range []string{"", "get_", "set_", "add_", "remove_"} {
		if h.Method == accessor+member {
			return true
		}
	}
	return h.Method == ".ctor" && member == SimpleName(h.Class)
}

// Hotfixes returns the hotfixes in Lua source.
func Hotfixes(source []byte) []Hotfix { return appendHotfixes(nil, string(source), 1) }

// EmbeddedHotfixes returns the hotfixes in the strings of C# source.
func EmbeddedHotfixes(source []byte) (hotfixes []Hotfix) {
	for _, t := range tokenize(string(source), 1, "csharp") {
		if _, content, isString := strings.Cut(t.text, `"`); isString && strings.Contains(content, "hotfix") {
			content = strings.NewReplacer(`""`, `"`, `\"`, `"`).Replace(strings.Trim(content, `"`))
			hotfixes = appendHotfixes(hotfixes, content, t.line)
		}
	}
	return hotfixes
}

// appendHotfixes finds xlua.hotfix(class, 'Method', f), xlua.hotfix(class, {Method = f}) and util.hotfix_ex.
func appendHotfixes(hotfixes []Hotfix, source string, line int) []Hotfix {
	code, aliases := tokenize(source, line, "lua"), map[string]string{}
	for i, t := range code {
		if t.text == "CS" && code.at(i-1).text == "=" {
			aliases[code.at(i-2).text] = code.join(i, code.pathEnd(i))
		}
		if t.text != "hotfix" && t.text != "hotfix_ex" || code.at(i+1).text != "(" {
			continue
		}
		end := code.pathEnd(i + 2)
		class := code.join(i+2, end)
		if head := code.at(i + 2).text; aliases[head] != "" {
			class = aliases[head] + strings.TrimPrefix(class, head)
		}
		if class = strings.TrimPrefix(class, "CS."); code.at(end).text == "(" { // the arguments of a generic class
			end = code[end].closer + 1
		}
		if code.at(end).text != "," {
			continue
		}
		if method, ok := stringIn(code.at(end + 1)); ok && code.at(end+3).text != "nil" {
			hotfixes = append(hotfixes, Hotfix{t.line, class, method})
		} else if code.at(end+1).text == "{" {
			hotfixes = code.appendTable(hotfixes, end+1, class)
		}
	}
	return hotfixes
}

// pathEnd returns the index after a name such as CS.Game.Player.
func (t tokens) pathEnd(i int) int {
	for t.at(i+1).text == "." && t.at(i+2).isWord() {
		i += 2
	}
	return i + 1
}

// appendTable adds the keys of the table that opens at a token, and passes over the bodies of its functions.
func (t tokens) appendTable(hotfixes []Hotfix, open int, class string) []Hotfix {
	depth := 0
	for i := open + 1; i < t[open].closer; i = t[i].closer + 1 {
		switch key := t[i]; key.text {
		case "function", "if", "do", "repeat":
			depth++
		case "end", "until":
			depth--
		default:
			method, ok := key.text, key.isWord()
			if key.text == "[" {
				method, ok = stringIn(t.at(i + 1))
			}
			if ok && depth == 0 && t.at(key.closer+1).text == "=" && t.at(key.closer+2).text != "nil" {
				hotfixes = append(hotfixes, Hotfix{key.line, class, method})
			}
		}
	}
	return hotfixes
}

func stringIn(t token) (string, bool) {
	return strings.Trim(t.text, `"'`), len(t.text) > 2 && (t.text[0] == '"' || t.text[0] == '\'')
}
