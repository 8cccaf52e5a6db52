package native

import (
	"bytes"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var extensions = map[string][]string{
	"bash": {".sh", ".bash", ".bats"}, "c": {".c", ".h"}, "cpp": {".cc", ".cpp", ".cxx", ".h", ".hh", ".hpp"},
	"dart": {".dart"}, "elixir": {".ex", ".exs"}, "gdscript": {".gd"}, "objc": {".m", ".h"}, "solidity": {".sol"}, "zig": {".zig"},
	"csharp": {".cs"}, "go": {".go"}, "java": {".java"}, "javascript": {".js", ".jsx", ".mjs", ".cjs"},
	"kotlin": {".kt", ".kts"}, "lua": {".lua"}, "php": {".php"}, "python": {".py"}, "ruby": {".rb"},
	"rust": {".rs"}, "scala": {".scala"}, "swift": {".swift"}, "tsx": {".tsx"}, "typescript": {".ts"},
	"powershell": {".ps1", ".psm1"}, "r": {".R", ".r"}, "terraform": {".tf", ".hcl", ".tfvars"},
}

// Files returns the files of a grammar's language under the roots, and any root that is itself a file.
// Their order is shuffled but always the same, so that the first few are a fair sample.
func Files(grammar string, roots []string) ([]string, error) {
	var paths []string
	for _, root := range roots {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && (path == root || isWrittenIn(grammar, path)) {
				paths = append(paths, path)
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
	return paths, nil
}

func isWrittenIn(grammar, path string) bool {
	extension := filepath.Ext(path)
	if listed := slices.Contains(extensions[grammar], extension); !listed || extension != ".h" {
		return listed
	}
	const headSize = 8 << 10
	file, err := os.Open(path)
	if err != nil {
		return true // reading it will report the error
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, headSize))
	if isObjC := bytes.Contains(head, []byte("\n#import ")); isObjC || grammar == "objc" {
		return isObjC == (grammar == "objc")
	}
	return isCpp(head) == (grammar == "cpp")
}

func isCpp(header []byte) bool {
	return slices.ContainsFunc([]string{"\nnamespace ", "\ntemplate <", "\ntemplate<", "\nclass "}, func(start string) bool {
		return bytes.Contains(header, []byte(start))
	})
}

// Case is an example from a grammar's test corpus.
type Case struct {
	Name string
	Text []byte
}

// A case is a name between two rules of "=", the text, a rule of "-" and the expected tree.
var (
	caseHeader  = regexp.MustCompile(`(?m)^={3,}\r?\n((?:[^=\r\n].*\n)+)={3,}\r?\n`)
	caseDivider = regexp.MustCompile(`(?m)\r?\n?^-{3,}\r?$`)
)

// Corpus returns the test cases in the grammar's package. The npm packages have none.
func (p *Pair) Corpus() ([]Case, error) {
	root, err := p.Grammar.Root()
	if err != nil {
		return nil, err
	}
	paths, _ := filepath.Glob(filepath.Join(root, "test", "corpus", "*.txt"))
	nested, _ := filepath.Glob(filepath.Join(root, "test", "corpus", "*", "*.txt"))
	var cases []Case
	for _, path := range append(paths, nested...) {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		cases = append(cases, splitCases(filepath.Base(path), data)...)
	}
	return cases, nil
}

func splitCases(file string, data []byte) []Case {
	var cases []Case
	for _, header := range slices.Backward(caseHeader.FindAllSubmatchIndex(data, -1)) {
		name, _, _ := strings.Cut(string(data[header[2]:header[3]]), "\n")
		body := data[header[1]:]
		if dividers := caseDivider.FindAllIndex(body, -1); dividers != nil {
			cases = append(cases, Case{file + ": " + name, body[:dividers[len(dividers)-1][0]]})
		}
		data = data[:header[0]]
	}
	slices.Reverse(cases)
	return cases
}
