package models

import (
	"context"
	"io/fs"
	"runtime/debug"
)

// builtIn is the folder of the default model, in a binary that holds it.
var builtIn fs.FS

// Licence returns the licence of the model inside the binary, or "" if there is none.
func Licence() string {
	if builtIn == nil {
		return ""
	}
	text, _ := fs.ReadFile(builtIn, "LICENSE") // the binary cannot be built without it
	return DefaultName + ", by IBM, is in this program under the following licence.\n\n" + string(text)
}

func installBuiltIn(ctx context.Context, home string) error {
	defer debug.FreeOSMemory() // compiling takes several times what a server needs afterwards
	model, err := compileFolder(builtIn, DefaultName)
	if err != nil {
		return err
	}
	return activate(ctx, home, model)
}
