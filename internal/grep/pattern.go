package grep

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"sindexer/internal/lazy"
	"sindexer/internal/search/scan"
)

// compile makes one pattern of all that the options say.
func (r *run) compile() (err error) {
	var branches []string
	var letters letterCases
	for _, pattern := range r.Patterns {
		if r.Fixed {
			pattern = regexp.QuoteMeta(pattern)
		}
		branch, err := translate(pattern, &letters)
		if err != nil {
			return err
		}
		branches = append(branches, branch)
	}
	expression := "(?:" + strings.Join(branches, ")|(?:") + ")"
	switch r.Bounds {
	case WholeWords:
		expression = scan.NoWordBefore + "(?:" + expression + ")" + scan.NoWordAfter
	case WholeLines:
		expression = "^(?:" + expression + ")$"
	case Anywhere:
	}
	if r.Case == IgnoreCase || r.Case == SmartCase && letters.hasLiteral && !letters.hasCapital {
		expression = "(?i)" + expression
	}
	if r.pattern, err = scan.Compile(expression); err != nil {
		return parseError(branches, err)
	}
	if !r.Multiline && r.pattern.Has(hasLiteral('\n')) {
		return errors.New(`the literal "\n" is not allowed in a regex without -U (--multiline)`)
	}
	if r.pattern.Has(hasLiteral(0)) {
		return errors.New(`the pattern has "\0", which marks a file as binary and cannot be matched`)
	}
	r.spansLines = r.Multiline && (r.pattern.MaySpanLines || r.pattern.Has(isAnchor))
	r.unmasked = r.pattern.BeforeMasking()
	return nil
}

// parseError quotes only the pattern that is at fault, where one alone is.
func parseError(branches []string, err error) error {
	for _, branch := range branches {
		if _, own := syntax.Parse(branch, syntax.Perl); own != nil {
			err = own
		}
	}
	return fmt.Errorf("%w; there is no look-around or back-reference, and -F takes text as it is", err)
}

func hasLiteral(c rune) func(*syntax.Regexp) bool {
	return func(node *syntax.Regexp) bool { return node.Op == syntax.OpLiteral && slices.Contains(node.Rune, c) }
}

func isAnchor(node *syntax.Regexp) bool {
	return syntax.OpBeginLine <= node.Op && node.Op <= syntax.OpEndText
}

// letterCases is what smart case goes by.
type letterCases struct{ hasLiteral, hasCapital bool }

// wordEdges are ripgrep's escapes that RE2 would take for plain text.
var wordEdges = map[string]string{
	`\<`: `\b` + scan.NoWordBefore, `\b{start}`: `\b` + scan.NoWordBefore, `\b{start-half}`: scan.NoWordBefore,
	`\>`: `\b` + scan.NoWordAfter, `\b{end}`: `\b` + scan.NoWordAfter, `\b{end-half}`: scan.NoWordAfter,
}

// syntaxToken matches the pieces of syntax that are longer than a character.
var syntaxToken = lazy.Regexp(`(?s)^(?:\\(?:[pPxuU]\{[^}]*\}|b\{[a-z-]+\}|[pP].|x..|u....|U........|.)|\(\?(?:P?<[^>]*>|[a-zA-Z-]*[:)])|\[:\^?[a-z]+:\]|\{[\d,]+\})`)

// translate spells a pattern of ripgrep's in RE2, notes its letters, and refuses what RE2 would read in another way.
func translate(pattern string, letters *letterCases) (string, error) {
	var out strings.Builder
	for rest, inClass := pattern, false; rest != ""; {
		c, size := utf8.DecodeRuneInString(rest)
		token := rest[:size]
		if c == '\\' || inClass && c == '[' || !inClass && (c == '(' || c == '{') {
			token = rest[:max(size, len(syntaxToken().FindString(rest)))]
		}
		spelling := token
		switch {
		case wordEdges[token] != "" && !inClass:
			spelling = "(?:" + wordEdges[token] + ")"
		case len(token) > 2 && c == '\\' && strings.ContainsRune("xuU", rune(token[1])):
			spelling = `\x{` + strings.Trim(token[2:], "{}") + "}"
			var code rune
			_, _ = fmt.Sscanf(spelling, `\x{%x}`, &code) // a fault is found when it is compiled
			letters.note(code)
		case len(token) > size:
			letters.hasLiteral = letters.hasLiteral || c == '\\' && !unicode.IsLetter(rune(token[1]))
		case inClass && (c == '[' || len(rest) > 2 && rest[0] == rest[1] && rest[2] != ']' && strings.ContainsRune("&-~", c)):
			return "", fmt.Errorf("%q has a class inside a class, or an operation on classes, which is not supported; escape a plain %q", pattern, c)
		case inClass && c == ']':
			inClass = false
		case c == '[': // a bracket that comes first in a class is a member of it
			token = rest[:len(rest)-len(strings.TrimPrefix(strings.TrimPrefix(rest[1:], "^"), "]"))]
			inClass, spelling = true, token
		case inClass || !strings.ContainsRune(".^$|?*+()", c):
			letters.note(c)
		}
		out.WriteString(spelling)
		rest = rest[len(token):]
	}
	return out.String(), nil
}

func (l *letterCases) note(c rune) {
	l.hasLiteral, l.hasCapital = true, l.hasCapital || unicode.IsUpper(c)
}
