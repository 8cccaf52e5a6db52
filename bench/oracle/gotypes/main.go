// Command gotypes prints the oracle of a Go module, tests included, from go/types. The format is described in
// ../truth/truth.go. It loads the standard library but no other dependency, so what comes from one is unresolved.
//
//	go run ./bench/oracle/gotypes ROOT MODULE
package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"log"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"sindexer/bench/oracle/truth"
)

// checker type-checks the packages of one module.
type checker struct {
	root, module string
	positions    *token.FileSet
	standard     types.Importer
	packages     map[string]*types.Package
	info         types.Info
	files        []*ast.File
	definitions  map[string]*truth.Definition
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: gotypes ROOT MODULE")
	}
	build.Default.CgoEnabled = false
	c := &checker{
		root: os.Args[1], module: os.Args[2], positions: token.NewFileSet(), packages: map[string]*types.Package{}, definitions: map[string]*truth.Definition{},
		info: types.Info{Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}},
	}
	c.standard = importer.ForCompiler(c.positions, "source", nil)
	if err := fs.WalkDir(os.DirFS(c.root), ".", c.checkFolder); err != nil {
		log.Fatal(err)
	}
	var files []string
	for _, file := range c.files {
		files = append(files, c.positions.File(file.Pos()).Name())
	}
	unresolved := c.recordReferences()
	c.recordImplementations()
	var definitions []*truth.Definition
	for _, d := range c.definitions {
		definitions = append(definitions, d)
	}
	oracle := truth.Oracle{Compiler: "go/types of " + runtime.Version(), Files: files, Definitions: definitions, Unresolved: unresolved}
	if err := json.NewEncoder(os.Stdout).Encode(oracle); err != nil {
		log.Fatal(err)
	}
}

// checkFolder checks a folder's package with its tests. Positions identify objects, so that those of this pass and
// of the pass for importers are one.
func (c *checker) checkFolder(folder string, entry fs.DirEntry, err error) error {
	if err != nil || !entry.IsDir() {
		return err
	}
	if _, err := os.Stat(filepath.Join(c.root, folder, "go.mod")); folder != "." && (err == nil || entry.Name() == "testdata") {
		return fs.SkipDir
	}
	if found, err := build.ImportDir(filepath.Join(c.root, folder), 0); err == nil {
		for _, names := range [][]string{slices.Concat(found.GoFiles, found.TestGoFiles), found.XTestGoFiles} {
			_, files := c.check(folder, names, &c.info)
			c.files = append(c.files, files...)
		}
	}
	return nil
}

func (c *checker) check(folder string, names []string, info *types.Info) (checked *types.Package, files []*ast.File) {
	for _, name := range names {
		text, _ := os.ReadFile(filepath.Join(c.root, folder, name))
		if file, err := parser.ParseFile(c.positions, path.Join(folder, name), text, parser.SkipObjectResolution); err == nil {
			files = append(files, file)
		}
	}
	config := types.Config{Importer: c, IgnoreFuncBodies: info == nil, Error: func(error) {}}
	checked, _ = config.Check(path.Join(c.module, folder), c.positions, files, info)
	return checked, files
}

func (c *checker) Import(name string) (*types.Package, error) {
	rest, isOurs := strings.CutPrefix(name+"/", c.module+"/")
	switch {
	case c.packages[name] != nil:
	case isOurs:
		found, err := build.ImportDir(filepath.Join(c.root, rest), 0)
		if err != nil {
			return nil, err
		}
		c.packages[name], _ = c.check(rest, found.GoFiles, nil)
	case strings.Contains(strings.Split(name, "/")[0], "."):
		return nil, fs.ErrNotExist
	default:
		return c.standard.Import(name)
	}
	return c.packages[name], nil
}

func (c *checker) place(at token.Pos) string {
	position := c.positions.PositionFor(at, false)
	return fmt.Sprintf("%s:%d", position.Filename, position.Line)
}

func (c *checker) definitionOf(object types.Object) *truth.Definition {
	id := c.place(object.Pos()) + " " + object.Name()
	if c.definitions[id] != nil {
		return c.definitions[id]
	}
	d := &truth.Definition{ID: id, Name: object.Name()}
	if object.Pos().IsValid() && !filepath.IsAbs(id) {
		d.At = c.place(object.Pos())
	}
	if function, ok := object.(*types.Func); ok && function.Signature().Recv() != nil {
		receiver := function.Signature().Recv().Type()
		if pointer, ok := receiver.(*types.Pointer); ok {
			receiver = pointer.Elem()
		}
		if named, ok := receiver.(*types.Named); ok {
			d.Owner = named.Obj().Name()
		} else {
			d.At = "" // The interface has no name to ask by.
		}
	}
	c.definitions[id] = d
	return d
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

func (c *checker) recordReferences() (unresolved []truth.Unresolved) {
	called := map[*ast.Ident]bool{}
	for _, file := range c.files {
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.CallExpr:
				called[calledName(node.Fun)] = true
			case *ast.Ident:
				function, isFunction := c.info.Uses[node].(*types.Func)
				switch at := c.place(node.Pos()); {
				case isFunction && called[node]:
					c.definitionOf(function.Origin()).Calls = append(c.definitionOf(function.Origin()).Calls, at)
				case isFunction:
					c.definitionOf(function.Origin()).Mentions = append(c.definitionOf(function.Origin()).Mentions, at)
				case c.info.Uses[node] == nil && c.info.Defs[node] == nil:
					unresolved = append(unresolved, truth.Unresolved{At: at, Name: node.Name})
				}
			}
		}
	}
	return unresolved
}

// methodsOf returns the methods of a type or of its pointer, each under its name and signature. The two passes make
// distinct types, which types.Implements would tell apart.
func methodsOf(t types.Type) map[string]*types.Func {
	if !types.IsInterface(t) {
		t = types.NewPointer(t)
	}
	methods := map[string]*types.Func{}
	for selection := range types.NewMethodSet(t).Methods() {
		method := selection.Obj().(*types.Func)
		key := method.Id()
		for _, list := range []*types.Tuple{method.Signature().Params(), method.Signature().Results()} {
			key += ";"
			for v := range list.Variables() {
				key += strings.ReplaceAll(types.Unalias(v.Type()).String(), "interface{}", "any") + ","
			}
		}
		methods[key] = method
	}
	return methods
}

func (c *checker) recordImplementations() {
	named, interfaces := map[*truth.Definition]map[string]*types.Func{}, map[string]types.Type{}
	var ours []types.Object
	for _, object := range c.info.Defs {
		if name, ok := object.(*types.TypeName); ok && !name.IsAlias() && name.Parent() == name.Pkg().Scope() {
			named[c.definitionOf(name)], ours = methodsOf(name.Type()), append(ours, name)
		}
	}
	for _, object := range c.info.Uses {
		if f, ok := object.(*types.Func); ok && f.Signature().Recv() != nil && types.IsInterface(f.Signature().Recv().Type()) {
			interfaces[f.Signature().Recv().Type().String()] = f.Signature().Recv().Type()
		}
	}
	for _, abstract := range interfaces {
		wanted := methodsOf(abstract)
		for _, methods := range named {
			if !hasAll(methods, wanted) {
				continue
			}
			for key, method := range wanted {
				d := c.definitionOf(methods[key].Origin())
				d.Overrides = append(d.Overrides, c.definitionOf(method.Origin()).ID)
			}
		}
	}
	for _, name := range ours {
		d := c.definitionOf(name)
		for other, methods := range named {
			if types.IsInterface(name.Type()) && other != d && len(named[d]) > 0 && hasAll(methods, named[d]) {
				d.Implementations = append(d.Implementations, other.At)
			}
		}
	}
}

func hasAll(methods, wanted map[string]*types.Func) bool {
	for key := range wanted {
		if methods[key] == nil {
			return false
		}
	}
	return true
}
