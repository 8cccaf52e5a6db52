package source

import (
	"os"
	"path/filepath"
)

// Dir returns the folder that holds the grammar's parser.c.
func (g Grammar) Dir() (string, error) {
	root, err := g.Root()
	return filepath.Join(root, g.Folder, "src"), err
}

// Library returns the path of the grammar as a shared object, compiled with an option such as "-O2".
func (g Grammar) Library(optimization string) (string, error) {
	return g.cached("grammar"+optimization+".so", func(path string) error {
		return g.compile(path, optimization, "-shared", "-fPIC", "parser.c")
	})
}

// Program returns the path of an executable made from C code that includes the grammar's parser.c.
func (g Grammar) Program(code string) (string, error) {
	return g.cached("program-"+digest(code), func(path string) error {
		if err := os.WriteFile(path+".c", []byte(code), 0o644); err != nil {
			return err
		}
		return g.compile(path, "-O0", path+".c")
	})
}

func (g Grammar) compile(output string, args ...string) error {
	dir, err := g.Dir()
	if err != nil {
		return err
	}
	if exists(filepath.Join(dir, "scanner.c")) {
		args = append(args, "scanner.c")
	}
	_, err = run(dir, "cc", append(args, "-std=c11", "-w", "-I.", "-o", output)...)
	return err
}
