package generate

import (
	"bytes"
	_ "embed" // for the C program
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"sindexer/internal/parse/native/source"
)

//go:embed c/dump.c
var dumpProgram string

// dump holds the tables of a parser.c as tree-sitter lays them out.
type dump struct {
	SymbolCount, TokenCount, MaxChildren, Word int

	Large, Small []uint16 // dense rows of the first states, and grouped lists for the others
	SmallStarts  []int
	Actions      []dumpAction

	Aliases                  []uint16 // by production and child
	FieldStarts, FieldCounts []int    // by production, into Fields
	Fields                   []struct{ Field, Child, Inherited uint8 }

	SymbolNames, FieldNames []string
	Visible, Named, Public  []uint16

	LexStates, ExternalStates, ReservedSets []int // by parse state
	Externals, ValidExternals, Reserved     []uint16
	ReservedSetSize                         int
	Lexer, Keywords                         []dumpLexState

	points []int32 // the characters that the lexers were tried on
}

// dumpAction is an action, or the head of a list of Count actions.
type dumpAction struct {
	Count, Type                  int
	Symbol, Children, Production int
	Precedence                   int16
	State, Extra, Repetition     int
}

// The values of dumpAction.Type.
const (
	shiftAction = iota
	reduceAction
	acceptAction
)

// dumpLexState holds a lexer state's steps: -1 for none, else twice the target, plus one if the character is skipped.
type dumpLexState struct {
	Steps           []int // for each of the dump's points
	EndStep, Accept int
}

func readDump(g source.Grammar) (*dump, error) {
	program, err := g.Program("#define LANGUAGE_FUNCTION " + g.Function() + "\n" + dumpProgram)
	if err != nil {
		return nil, err
	}
	d := new(dump)
	if d.points, err = probePoints(g); err != nil {
		return nil, err
	}
	cmd := exec.Command(program)
	cmd.Stdin = strings.NewReader(strings.Trim(fmt.Sprint(d.points), "[]"))
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", program, err)
	}
	return d, json.Unmarshal(out, d)
}

// probePoints returns every ASCII character, then -1 for invalid UTF-8, then the start of every range of code points
// that the lexers can tell apart. They write each bound of such a range in hexadecimal.
func probePoints(g source.Grammar) ([]int32, error) {
	dir, err := g.Dir()
	if err != nil {
		return nil, err
	}
	code, err := os.ReadFile(filepath.Join(dir, "parser.c"))
	if err != nil {
		return nil, err
	}
	wide := []int32{-1, utf8.RuneSelf}
	for _, literal := range regexp.MustCompile(`0x[0-9a-fA-F]+`).FindAll(code, -1) {
		bound, err := strconv.ParseInt(string(bytes.TrimPrefix(literal, []byte("0x"))), 16, 32)
		if err == nil && bound >= utf8.RuneSelf {
			wide = append(wide, int32(bound), int32(bound)+1)
		}
	}
	slices.Sort(wide)
	var points []int32
	for c := range int32(utf8.RuneSelf) {
		points = append(points, c)
	}
	return append(points, slices.Compact(wide)...), nil
}

// row returns a state's entry for each symbol: an index into Actions for a token, a state for a nonterminal.
func (d *dump) row(state int) []uint16 {
	large := len(d.Large) / d.SymbolCount
	if state < large {
		return d.Large[state*d.SymbolCount:][:d.SymbolCount]
	}
	row := make([]uint16, d.SymbolCount)
	list := d.Small[d.SmallStarts[state-large]:]
	groups, list := list[0], list[1:]
	for range groups {
		value, count := list[0], list[1]
		for _, symbol := range list[2 : 2+count] {
			row[symbol] = value
		}
		list = list[2+count:]
	}
	return row
}
