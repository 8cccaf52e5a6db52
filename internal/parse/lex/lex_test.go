package lex

import (
	"slices"
	"strings"
	"testing"
)

var (
	script = CStyle(LongQuote("`").Interpolating("${"), Regexp().WithClasses())
	// everything has each sort of form once.
	everything = slices.Concat(script, Sigils(), Metadata(), Directives("#if"), []Form{
		Heredoc(), DollarQuote(), QuasiQuote(), LongBracket("--"), DoubledQuote(`@"`), NestedComment("(*", "*)"), Escaped("?"),
		Continuation(), RestOfFile("__END__"),
	})
)

// In each text, «» enclose a string and ‹› a comment.
func TestTokens(t *testing.T) {
	for name, c := range map[string]struct {
		forms []Form
		text  string
	}{
		"comments":        {CStyle(), "a ‹// \"b›\n‹/* '\n*/› c / d ‹/*/ */›"},
		"escapes":         {CStyle(), `«"a\"//"» b «'\\'» c`},
		"stray marks":     {CStyle(), "don't ‹// b›\n«'c'» /* d «\"e\"»"},
		"nested":          {[]Form{NestedComment("{-", "-}")}, "‹{- {- a -} b -}› c -}"},
		"leading":         {[]Form{LeadingComment("#")}, "\uFEFF‹# a›\nb # c\n\t‹# d›"},
		"directive":       {Slashes(Directives("#if")...), "#if A ‹// b›"},
		"character":       {Slashes(Character()), `f<'a>(«'"'», «'\''», «'é'», «'\u{41}'», 1'000)`},
		"interpolation":   {script, "«`a${»b({c: «`}${»d«}`»}) ‹/* ` */›«}e`» f"},
		"open brace":      {[]Form{Quote(`"`).Interpolating("${")}, "«\"${\"» a\n}"},
		"regexp":          {script, "a / b / c; d(«/[/'`]\\//», ‹/* e */› ‹// f›\nreturn «/\"/»"},
		"plain regexp":    {[]Form{Regexp().Interpolating("#{")}, "a = «/[#{»b / 2«}/» c"},
		"delimited":       {Slashes(DelimitedRawString()), "R«\"x(\n)\")x\"» ERROR«\"a b(\"» c"},
		"hashed":          {[]Form{HashedRawString(), LongQuote(`"`)}, `r##«"a"#\"##» r«"\"» «"\""»`},
		"doubled":         {Slashes(DoubledQuote(`@"`)), `«@"""a\"» b`},
		"long bracket":    {[]Form{LongBracket("--").As(Comment), LineComment("--"), LongBracket("")}, "‹--[=[ ]]\n]=]› a[1] «[[--]]» ‹--[ b›"},
		"heredoc":         {HashStyle(Heredoc()), "a << b «<<~END\n# c\n  END»\n‹# d›"},
		"dollars":         {[]Form{DollarQuote(), Quote("'")}, "$a$ ' $$ ' $a$ $1 «'b'»"},
		"sigils":          {HashStyle(Sigils()...), `«~r/"#{»a«}/» «~W(#{b})» ~c`},
		"quasi-quote":     {[]Form{QuasiQuote()}, "[x|x<-a] «[sql| a |]»"},
		"escaped":         {HashStyle(Escaped("$")), `$# $" ‹# a›`},
		"metadata":        {append(Metadata(), Quote(`"`)), `^{:a {:b "c"}} ^d«"e"»`},
		"no forms at all": {nil, `"a" // b`},
	} {
		text := strings.NewReplacer("«", "", "»", "", "‹", "", "›", "").Replace(c.text)
		got, done := "", 0
		for token := range New(c.forms).Tokens([]byte(text)) {
			open, end := "«", "»"
			if token.Kind.IsComment() {
				open, end = "‹", "›"
			}
			got, done = got+text[done:token.Start]+open+text[token.Start:token.End]+end, token.End
		}
		if got += text[done:]; got != c.text {
			t.Errorf("%s: got %s, want %s", name, got, c.text)
		}
	}
}

func TestUnclosed(t *testing.T) {
	for text, end := range map[string]int{"\"a\nb\"": 2, "/* a\nb": 6, `"a\`: 3} {
		s := C.Scan([]byte(text))
		if got := s.At(0); !got.Unclosed || got.End != end {
			t.Errorf("%q: got %+v", text, got)
		}
		if again := s.At(0); again.End != 0 {
			t.Errorf("%q: the form applied again: %+v", text, again)
		}
	}
}

// A scan that went over unclosed text again and again would not finish these.
func TestRepeatedOpenings(t *testing.T) {
	for _, unit := range []string{"/* ", `'\`, "`${", "${`", "(/[", "<<AB\n", "~s(#{)", "^{", "(* ", "`${'`", "--[=", " "} {
		checkTokens(t, New(everything), []byte(strings.Repeat(unit, 1<<17)))
	}
}

func FuzzTokens(f *testing.F) {
	f.Add("a `b${ /c/ + `${d}` }` // e\n<<AB\nAB\n~s(#{f}) ^{g} $h$ $h$ [ij|k|] --[[l]] @\"m\" R\"(n)\" r#\"o\"# '\\")
	lexers := []*Lexer{New(everything), New([]Form{DelimitedRawString(), HashedRawString(), Character()})}
	f.Fuzz(func(t *testing.T, text string) {
		for _, x := range lexers {
			checkTokens(t, x, []byte(text))
		}
	})
}

func checkTokens(t *testing.T, x *Lexer, text []byte) {
	t.Helper()
	done := 0
	for token := range x.Tokens(text) {
		if token.Start < done || token.End <= token.Start || token.End > len(text) {
			t.Fatalf("%+v after %d in %.80q", token, done, text)
		}
		done = token.End
	}
}

// In each text, the move must stop at the "¦".
func TestMovesThroughC(t *testing.T) {
	for marked, move := range map[string]func([]byte, uint32) uint32{
		"#define A '\"' /* a\n */ \\\n b // c¦\nd": DirectiveEnd,
		"#error don't \"¦\na":                      DirectiveEnd,
		" /* a */\n#if B\n// c\n¦/ d":              SkipTrivia,
		"(a, ')', R\"(\")\", 1'0 /* ) */)¦)":       SkipGroup,
		"<A<B>, (c > d)>¦>":                        SkipTypeArguments,
	} {
		before, after, _ := strings.Cut(marked, "¦")
		if got := move([]byte(before+after), 0); int(got) != len(before) {
			t.Errorf("%q: stopped at %d", marked, got)
		}
	}
}
