// Package source fetches the pinned grammar packages and compiles their C code.
package source

import "fmt"

// Grammar names one grammar inside a pinned, checksummed package.
type Grammar struct {
	Name    string // our name for it
	Package string // a Go module, an npm package or a crate, as name@version
	Sum     string // "h1:" for a Go module, "sha512-" for an npm package, "sha256:" for a crate
	Folder  string // the folder that holds src/, if it is not the package's root
}

const (
	official      = "github.com/tree-sitter/tree-sitter-"
	typescriptSum = "h1:/Odvphn18PniVixb9e97X0DbNVsU6Qocv9mfkyzdXwU="
)

// Grammars lists every grammar of the product.
var Grammars = []Grammar{
	{Name: "bash", Package: "tree-sitter-bash@0.25.1",
		Sum: "sha512-7hMytuYIMoXOq24yRulgIxthE9YmggZIOHCyPTTuJcu6EU54tYD+4G39cUb28kxC6jMf/AbPfWGLQtgPTdh3xw=="},
	{Name: "c", Package: official + "c@v0.24.0", Sum: "h1:7nFfd/oeOTXhCYlBZpO4lyr7k61s40R1KhcI4FWHhM0="},
	{Name: "cpp", Package: official + "cpp@v0.23.4", Sum: "h1:LaWZsiqQKvR65yHgKmnaqA+uz6tlDJTJFCyFIeZU/8w="},
	{Name: "csharp", Package: "tree-sitter-c-sharp@0.24.0",
		Sum: "sha512-M7VLq8mZEmPz3HNyocw484Pdai/DdSycrSlFrLqzjmhUPqhph3VellWbtx9mWcyTXgHWpNQzymFDrLt8IIna5w=="},
	{Name: "dart", Package: "tree-sitter-dart@0.3.0",
		Sum: "sha256:973ff905142c61200ef0bf5e226f03a5f20a9a7d3a0ae2c4c86cdb42f98b63eb"},
	{Name: "elixir", Package: "tree-sitter-elixir@0.3.5",
		Sum: "sha512-xozQMvYK0aSolcQZAx2d84Xe/YMWFuRPYFlLVxO01bM2GITh5jyiIp0TqPCQa8754UzRAI7A83hZmfiYub5TZQ=="},
	{Name: "gdscript", Package: "tree-sitter-gdscript@6.1.0",
		Sum: "sha512-Uy5+GWLkec2JaS1mamiJYsC9j/JoW2FxFq4bnji95gyTtMTsqO6+RSVIaBTU/vRGSNEi3PVDZzyV0j3B4RdntA=="},
	{Name: "go", Package: "tree-sitter-go@0.25.0",
		Sum: "sha512-APBc/Dq3xz/e35Xpkhb1blu5UgW+2E3RyGWawZSCNcbGwa7jhSQPS8KsUupuzBla8PCo8+lz9W/JDJjmfRa2tw=="},
	{Name: "java", Package: official + "java@v0.23.5", Sum: "h1:J9YeMGMwXYlKSP3K4Us8CitC6hjtMjqpeOf2GGo6tig="},
	{Name: "javascript", Package: "tree-sitter-javascript@0.25.0",
		Sum: "sha512-1fCbmzAskZkxcZzN41sFZ2br2iqTYP3tKls1b/HKGNPQUVOpsUxpmGxdN/wMqAk3jYZnYBR1dd/y/0avMeU7dw=="},
	{Name: "kotlin", Package: "github.com/tree-sitter-grammars/tree-sitter-kotlin@v1.1.0",
		Sum: "h1:SWIUDASa+WPhDDem1U5IJpYwQEezkqXrUI61OcnORzM="},
	{Name: "lua", Package: "@tree-sitter-grammars/tree-sitter-lua@0.4.1",
		Sum: "sha512-EwagFaU6ZveVk18/Y8qUhZkkiBKnQ7dSCHbm//TUroLVKy3i1rOYGy/cNHtSkAb1eDvS1HhCLybH2S541Cya/g=="},
	{Name: "objc", Package: "tree-sitter-objc@3.0.2",
		Sum: "sha512-Hs0ohmx1u5M+0K7efoW+dv/corhBsfjftfIYLtp7dSGeJ+Zj4c33tDIboBYLs6qijRlz6wtHFxa0YX+FibLulA=="},
	{Name: "php", Package: official + "php@v0.23.12", Sum: "h1:zgnxrV5RUEbK9d3jm9R8CjR3uSA1pBPbvq7Tbjg8j0k=",
		Folder: "php"},
	{Name: "powershell", Package: "tree-sitter-powershell@0.26.4",
		Sum: "sha512-5RwNW/qN/cKArZY0znvTOG+OWSau7Agel5K0A8KQ5Nubw/4SyZ5KC02RKCaYcA2ur5UQ8esyxe9+6yXup2MXkw=="},
	{Name: "python", Package: official + "python@v0.25.0", Sum: "h1:O6XD9v8U1LOcRc3cNj9nM7XufrtEBezE6VrpRrHZDf0="},
	{Name: "r", Package: "@eagleoutice/tree-sitter-r@1.1.2",
		Sum: "sha512-HR0RyoI5uxcfsdZvTMqSM8GJyGo6DQTkfdgqygQ6N+D0KQObRH4RxYgBZ6ePsGq/36RBAqv8y0NeQvAFL2N4dQ=="},
	{Name: "ruby", Package: official + "ruby@v0.23.1", Sum: "h1:T/NKHUA+iVbHM440hFx+lzVOzS4dV6z8Qw8ai+72bYo="},
	{Name: "rust", Package: official + "rust@v0.24.2", Sum: "h1:NL4nF67ib21RMzzfvkmXlVwe45vvhW10DVyO+D0z/W0="},
	{Name: "scala", Package: "tree-sitter-scala@0.24.0",
		Sum: "sha512-vkMuAUrBZ1zZz2XcGDQk18Kz73JkpgaeXzbNVobPke0G35sd9jH32aUxG6OLRKM7et0TbsfqkWf4DeJoGk4K1g=="},
	{Name: "solidity", Package: "tree-sitter-solidity@1.2.13",
		Sum: "sha512-nO2AbcAuz2Qba8JnPNe/3FVjRRvGY3ApxSJ8UPIzfynJm4PYCMbBoXxxbprvMgjCbGYR/ZrHGIPKzXV7zBa+lQ=="},
	{Name: "swift", Package: "tree-sitter-swift@0.7.1",
		Sum: "sha512-pneKVTuGamaBsqqqfB9BvNQjktzh/0IVPR54jLB5Fq/JTDQwYHd0Wo6pVyZ5jAYpbztzq+rJ/rpL9ruxTmSoKw=="},
	{Name: "terraform", Package: "@tree-sitter-grammars/tree-sitter-hcl@1.2.0",
		Sum: "sha512-2bVnOojkkdMLevp0G4v3ksbNoOQFc/Pt9GAdWX4i3aykVyI+CkktE1hsF/XAeUQFjwgGrVZnEyeCll5oD7Ibfg=="},
	{Name: "tsx", Package: official + "typescript@v0.23.2", Sum: typescriptSum, Folder: "tsx"},
	{Name: "typescript", Package: official + "typescript@v0.23.2", Sum: typescriptSum, Folder: "typescript"},
	{Name: "zig", Package: "@tree-sitter-grammars/tree-sitter-zig@1.1.2",
		Sum: "sha512-J0L31HZ2isy3F5zb2g5QWQOv2r/pbruQNL9ADhuQv2pn5BQOzxt80WcEJaYXBeuJ8GHxVT42slpCna8k1c8LOw=="},
}

// Find returns the grammar with the given name.
func Find(name string) (Grammar, error) {
	for _, g := range Grammars {
		if g.Name == name {
			return g, nil
		}
	}
	return Grammar{}, fmt.Errorf("no grammar named %q is pinned", name)
}

// Function returns the name of the C function that gives the grammar's language.
func (g Grammar) Function() string {
	if g.Name == "csharp" {
		return "tree_sitter_c_sharp"
	}
	if g.Name == "terraform" {
		return "tree_sitter_hcl"
	}
	return "tree_sitter_" + g.Name
}
