package outline

import "sindexer/internal/parse/symbol"

// buildLanguages are those that describe how something is built or deployed, and assembly.
func buildLanguages() []language {
	return []language{assembly(), {
		names: "make", nameBytes: "-./%+", bodyStarts: "= := ?= += ::=", modifiers: "export override",
		delimiters: append(directives("ifeq ifneq ifdef ifndef else endif"),
			lineComment("#"), escaped("\\"), continuation()),
		rules: []rule{
			{pattern: "define NAME", kind: symbol.Macro, place: anywhere, extent: flat, until: "endef"},
			{pattern: ".PHONY|.SUFFIXES|.PRECIOUS|.SECONDARY|.DELETE_ON_ERROR|.NOTPARALLEL", kind: nothing},
			{pattern: "include|-include", kind: nothing},
			{pattern: "NAME =|:=|?=|::=|!=", kind: symbol.Variable},
			{pattern: "PHRASE :|::", kind: symbol.Function, clauses: true},
		},
	}, {
		names: "just", nameBytes: "-", delimiters: hashDelimiters(), modifiers: "export",
		rules: []rule{
			{pattern: "set|alias|import|mod", kind: nothing},
			{pattern: "NAME :=", kind: symbol.Variable},
			{pattern: "@? NAME ... :", kind: symbol.Function},
		},
	}, {
		names: "cmake", nameBytes: "-.", ignoreCase: true,
		delimiters: []delimiter{
			blockComment("#[[", "]]"), blockComment("#[=", "=]"), lineComment("#"), longQuote(`"`), escaped(`\`),
		},
		rules: []rule{
			{pattern: "function ( NAME", kind: symbol.Function, place: anywhere, extent: flat, until: "endfunction"},
			{pattern: "macro ( NAME", kind: symbol.Macro, place: anywhere, extent: flat, until: "endmacro"},
			{pattern: "option|set ( NAME", kind: symbol.Variable},
			{pattern: "add_library|add_executable|add_custom_target ( NAME", kind: symbol.Key},
		},
	}, {
		names: "kconfig", delimiters: []delimiter{leadingComment("#")},
		rules: []rule{{pattern: "config|menuconfig NAME $", kind: symbol.Key, place: anywhere}},
	}, {
		names: "dockerfile", nameBytes: "-.", ignoreCase: true,
		delimiters: []delimiter{leadingComment("#"), heredoc(), continuation()},
		rules:      []rule{{pattern: "from ... as NAME", kind: symbol.Section, extent: flat}},
	}, {
		names: "terraform", nameBytes: "-", bodyStarts: "{",
		delimiters: cDelimiters(lineComment("#"), heredoc(), quote(`"`).interpolating("${")),
		rules: []rule{
			{pattern: "resource|data ATOM NAME {", kind: symbol.Struct},
			{pattern: "variable|output NAME {", kind: symbol.Variable},
			{pattern: "module|provider NAME {", kind: symbol.Module},
			{pattern: "LAST {", kind: symbol.Key},
		},
	}}
}

// continuation is a backslash that joins two lines.
func continuation() delimiter {
	return verbatim("\\\n")
}

func assembly() language {
	const starts = "SYM_FUNC_START|SYM_FUNC_START_LOCAL|SYM_FUNC_START_WEAK|SYM_FUNC_START_NOALIGN|" +
		"SYM_FUNC_START_LOCAL_NOALIGN|SYM_TYPED_FUNC_START|SYM_CODE_START|SYM_CODE_START_LOCAL|SYM_CODE_START_NOALIGN|" +
		"SYM_CODE_START_LOCAL_NOALIGN|ENTRY|ENTRY_CFI|GLOBAL_ENTRY|LEAF|NESTED|_GLOBAL|_GLOBAL_TOC"
	const ends = "SYM_FUNC_END SYM_CODE_END ENDPROC ENDPROC_CFI END"
	return language{
		names: "assembly", nameBytes: ".$", separator: "·",
		delimiters: append(directives("#if #el #endif #include #undef .globl .global"),
			lineComment("//"), blockComment("/*", "*/"), leadingComment("# "), leadingComment(";"),
			leadingComment("@ "), quote(`"`), continuation()),
		rules: []rule{
			{pattern: "#define|%define NAME", kind: symbol.Macro, place: anywhere},
			{pattern: ".macro|%macro NAME", kind: symbol.Macro, place: anywhere, extent: flat, until: ".endm %endmacro"},
			{pattern: starts + " ( NAME", kind: symbol.Function, place: anywhere, extent: flat, until: ends},
			{pattern: "TEXT NAME", kind: symbol.Function, place: anywhere, extent: flat, until: "GLOBL"},
			{pattern: "0|1|2|3|4|5|6|7|8|9|.", kind: nothing},
			{pattern: "NAME :", kind: symbol.Function, extent: flat},
		},
	}
}
