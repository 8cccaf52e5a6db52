package lang

import "path"

// IsManifest reports whether a file of some name makes its folder a package.
func IsManifest(name string) bool {
	switch name {
	case "package.json", "deno.json", "go.mod", "Cargo.toml", "pyproject.toml", "setup.py", "pom.xml", "build.gradle", "build.gradle.kts",
		"composer.json", "Package.swift", "mix.exs", "pubspec.yaml", "build.zig":
		return true
	}
	switch path.Ext(name) {
	case ".csproj", ".fsproj", ".gemspec", ".cabal":
		return true
	}
	return false
}
