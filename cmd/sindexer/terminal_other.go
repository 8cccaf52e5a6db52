//go:build !windows

package main

import "os"

// enableEscapes has nothing to do: only Windows keeps escape sequences off.
func enableEscapes(*os.File) bool { return true }
