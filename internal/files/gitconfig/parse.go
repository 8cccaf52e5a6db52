package gitconfig

import (
	"iter"
	"strings"
)

// settings yields the keys and values of a configuration file, up to its first syntax error. A key is
// "section.name" or "section.subsection.name", in lower case except for the subsection.
func settings(data []byte) iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		text := strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
		section := ""
		for ok := true; ok; {
			if text = strings.TrimLeft(text, " \t\r\n"); text == "" {
				return
			}
			switch text[0] {
			case '#', ';':
				_, text, _ = strings.Cut(text, "\n")
			case '[':
				section, text, ok = cutSection(text[1:])
			default:
				var name, value string
				name, value, text, ok = cutSetting(text)
				ok = ok && yield(section+"."+name, value)
			}
		}
	}
}

// maxSection bounds a header, which is copied into each key under it.
const maxSection = 4096

func cutSection(text string) (section, rest string, ok bool) {
	section, text = cutName(text)
	if quoted, found := strings.CutPrefix(text, `"`); found {
		var subsection []byte
		for text = quoted; len(text) > 1 && text[0] != '"' && text[0] != '\n'; text = text[1:] {
			text = strings.TrimPrefix(text, `\`)
			subsection = append(subsection, text[0])
		}
		section, text = section+"."+string(subsection), strings.TrimPrefix(text, `"`)
	}
	rest, ok = strings.CutPrefix(text, "]")
	return section, rest, ok && len(section) <= maxSection
}

// cutName also drops the blanks after the name.
func cutName(text string) (name, rest string) {
	rest = strings.TrimLeft(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-.")
	return strings.ToLower(text[:len(text)-len(rest)]), strings.TrimLeft(rest, " \t")
}

func cutSetting(text string) (name, value, rest string, ok bool) {
	name, text = cutName(text)
	if after, assigned := strings.CutPrefix(text, "="); assigned {
		value, rest, ok = cutValue(after)
		return name, value, rest, ok && name != ""
	}
	return name, "true", text, name != "" && (text == "" || text[0] == '\n')
}

func cutValue(text string) (value, rest string, ok bool) {
	var out []byte
	quoted, kept := false, 0 // blanks beyond kept count only if something follows them
	for text != "" && text[0] != '\n' && (quoted || text[0] != '#' && text[0] != ';') {
		c := text[0]
		text = text[1:]
		switch {
		case !quoted && (c == ' ' || c == '\t'):
			if len(out) > 0 {
				out = append(out, c)
			}
			continue
		case c == '"':
			quoted = !quoted
		case c != '\\':
			out = append(out, c)
		case text == "" || text[0] == '\n':
			text = strings.TrimPrefix(text, "\n")
		default:
			escape := strings.IndexByte(`ntb\"`, text[0])
			if escape < 0 {
				return "", "", false
			}
			out, text = append(out, "\n\t\b\\\""[escape]), text[1:]
		}
		kept = len(out)
	}
	return string(out[:kept]), text, !quoted
}

func isTrue(value string) bool {
	switch strings.ToLower(value) {
	case "", "false", "no", "off", "0":
		return false
	}
	return true
}
