// Package dialect is the former name of a part of package lang.
package dialect

import "sindexer/internal/parse/lang"

// Packages is lang.FolderPackages.
const Packages = lang.FolderPackages

// Of is lang.Named.
func Of(label string) *lang.Language { return lang.Named(label) }
