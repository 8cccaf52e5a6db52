package bench

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"sindexer/pipeline"
)

// checker type-checks packages of the standard library, and copies the chosen ones to a folder.
type checker struct {
	t            *testing.T
	context      build.Context
	source, copy string
	folders      []string
	positions    *token.FileSet
	info         types.Info
	packages     map[string]*types.Package
	files        []*ast.File // of the chosen packages
	// abstractCalls holds the line and name of each call of an interface's method.
	abstractCalls map[string]bool
}

func (c *checker) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	} else if known := c.packages[path]; known != nil {
		return known, nil
	}
	folder := filepath.Join(c.source, path)
	if strings.HasPrefix(path, "golang.org/") {
		folder = filepath.Join(c.source, "vendor", path)
	}
	found, err := c.context.ImportDir(folder, 0)
	if err != nil {
		return nil, err
	}
	chosen := slices.Contains(c.folders, strings.Split(path, "/")[0])
	var files []*ast.File
	for _, name := range found.GoFiles {
		text, err := os.ReadFile(filepath.Join(found.Dir, name))
		must(c.t, err)
		file, err := parser.ParseFile(c.positions, path+"/"+name, text, parser.SkipObjectResolution)
		must(c.t, err)
		if files = append(files, file); chosen {
			must(c.t, os.MkdirAll(filepath.Join(c.copy, path), 0o755))
			must(c.t, os.WriteFile(filepath.Join(c.copy, path, name), text, 0o644))
			c.files = append(c.files, file)
		}
	}
	c.packages[path], err = (&types.Config{Importer: c, IgnoreFuncBodies: !chosen}).Check(path, c.positions, files, &c.info)
	return c.packages[path], err
}

func checkStandardLibrary(t *testing.T, folders []string) *checker {
	c := &checker{
		t: t, context: build.Default, source: filepath.Join(build.Default.GOROOT, "src"), copy: t.TempDir(), folders: folders,
		positions: token.NewFileSet(), info: types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}},
		packages: map[string]*types.Package{}, abstractCalls: map[string]bool{},
	}
	c.context.CgoEnabled = false
	must(t, os.WriteFile(filepath.Join(c.copy, "go.mod"), []byte("module std\n"), 0o644))
	for _, folder := range folders {
		must(t, fs.WalkDir(os.DirFS(c.source), folder, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() {
				return err
			} else if entry.Name() == "testdata" || entry.Name()[0] == '_' {
				return fs.SkipDir
			}
			if found, err := c.context.ImportDir(filepath.Join(c.source, path), 0); err != nil || len(found.GoFiles) == 0 {
				return nil // not a package on this system
			}
			_, err = c.Import(path)
			return err
		}))
	}
	return c
}

func (c *checker) line(at token.Pos) string {
	position := c.positions.PositionFor(at, false)
	return fmt.Sprintf("%s:%d", position.Filename, position.Line)
}

// calls returns the lines on which each function, method or method of an interface is called.
func (c *checker) calls() map[types.Object][]string {
	calls := map[types.Object][]string{}
	for _, file := range c.files {
		for node := range ast.Preorder(file) {
			if call, ok := node.(*ast.CallExpr); ok {
				name := calledName(call.Fun)
				if callee, ok := c.info.Uses[name].(*types.Func); ok {
					calls[callee.Origin()] = append(calls[callee.Origin()], c.line(name.Pos()))
					if receiver := callee.Signature().Recv(); receiver != nil && types.IsInterface(receiver.Type()) {
						c.abstractCalls[c.line(name.Pos())+" "+name.Name] = true
					}
				}
			}
		}
	}
	return calls
}

func calledName(function ast.Expr) *ast.Ident {
	switch function := ast.Unparen(function).(type) {
	case *ast.Ident:
		return function
	case *ast.SelectorExpr:
		return function.Sel
	case *ast.IndexExpr:
		return calledName(function.X)
	case *ast.IndexListExpr:
		return calledName(function.X)
	}
	return nil
}

// declared returns the functions and methods of the chosen packages, and their named types.
func (c *checker) declared() (functions []*types.Func, named []*types.TypeName) {
	for _, file := range c.files {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.FuncDecl:
				functions = append(functions, c.info.Defs[node.Name].(*types.Func))
			case *ast.TypeSpec:
				named = append(named, c.info.Defs[node.Name].(*types.TypeName))
			}
		}
	}
	return functions, named
}

// nameOf returns a name that means one definition: file:Owner.name.
func (c *checker) nameOf(defined types.Object) string {
	name := defined.Name()
	if function, ok := defined.(*types.Func); ok && function.Signature().Recv() != nil {
		receiver := function.Signature().Recv().Type()
		if pointer, ok := receiver.(*types.Pointer); ok {
			receiver = pointer.Elem()
		}
		name = receiver.(interface{ Obj() *types.TypeName }).Obj().Name() + "." + name
	}
	return c.positions.PositionFor(defined.Pos(), false).Filename + ":" + name
}

// agreement counts how the answers to one relation compare with the type checker's.
type agreement struct{ wanted, given, right, givenUnmarked, rightUnmarked, indirect, rightIndirect int }

func (a *agreement) add(c *checker, engine *pipeline.Engine, relation string, defined types.Object, wanted []string) {
	name := c.nameOf(defined)
	reply, err := engine.FindReferences(c.t.Context(), c.copy, pipeline.ReferenceQuery{Name: name, Relation: relation, Paging: pipeline.Paging{MaxTokens: 1 << 24}})
	must(c.t, err)
	missed := map[string]bool{}
	for _, line := range wanted {
		missed[line] = true
	}
	a.wanted += len(missed)
	verbose := os.Getenv("BENCH_MISSES") != ""
	for _, result := range reply.Results {
		line := fmt.Sprintf("%s:%d", result.RelativePath, result.StartLine)
		if result.Context == "indirect" { // it claims no direct call
			a.indirect, a.rightIndirect = a.indirect+1, a.rightIndirect+int(share(c.abstractCalls[line+" "+defined.Name()]))
			continue
		}
		right := int(share(missed[line]))
		delete(missed, line)
		if a.given, a.right = a.given+1, a.right+right; !result.NameOnly {
			a.givenUnmarked, a.rightUnmarked = a.givenUnmarked+1, a.rightUnmarked+right
		}
		if verbose && right == 0 {
			c.t.Logf("%s of %s: wrong, name only %v: %s: %s", relation, name, result.NameOnly, line, result.Content)
		}
	}
	for line := range missed {
		if verbose {
			c.t.Logf("%s of %s: missed %s", relation, name, line)
		}
	}
}

func (a agreement) recall() float64 { return float64(a.right) / float64(a.wanted) }

func (a agreement) String() string {
	percent := func(part, whole int) float64 { return 100 * float64(part) / float64(whole) }
	return fmt.Sprintf("%d true; all results: recall %.2f%%, precision %.2f%%; those without a ?: recall %.2f%%, precision %.2f%%; "+
		"%d more marked indirect, %d of them calls of an interface",
		a.wanted, 100*a.recall(), percent(a.right, a.given), percent(a.rightUnmarked, a.wanted), percent(a.rightUnmarked, a.givenUnmarked),
		a.indirect, a.rightIndirect)
}

// TestAgainstTypeChecker asks for the callers of every function and method, and the implementations of every
// interface, in the top folders of the standard library that BENCH_GO_FOLDERS lists.
func TestAgainstTypeChecker(t *testing.T) {
	c := checkStandardLibrary(t, strings.Split(required(t, "BENCH_GO_FOLDERS"), ","))
	engine := openLibrary(t, t.TempDir(), c.copy)
	defer engine.Close()
	functions, named := c.declared()
	calls := c.calls()
	var ofFunctions, ofMethods, implementations agreement
	for _, function := range functions {
		if function.Signature().Recv() == nil {
			ofFunctions.add(c, engine, "callers", function, calls[function])
		} else {
			ofMethods.add(c, engine, "callers", function, calls[function])
		}
	}
	for _, name := range named {
		wanted, ok := name.Type().Underlying().(*types.Interface)
		if !ok || wanted.NumMethods() == 0 || name.IsAlias() || name.Parent() != name.Pkg().Scope() {
			continue
		}
		var lines []string
		for _, other := range named {
			if other != name && (types.Implements(other.Type(), wanted) || types.Implements(types.NewPointer(other.Type()), wanted)) {
				lines = append(lines, c.line(other.Pos()))
			}
		}
		implementations.add(c, engine, "implementations", name, lines)
	}
	t.Logf("%d files, %d functions and methods\ncallers of functions: %v\ncallers of methods: %v\nimplementations: %v",
		len(c.files), len(functions), ofFunctions, ofMethods, implementations)
	if !(ofFunctions.recall() >= 0.99 && ofMethods.recall() >= 0.99) {
		t.Error("the recall of direct calls should be at least 99%")
	}
}
