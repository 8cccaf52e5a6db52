//go:build !linux && !darwin && !windows

package priority

func lower() {}
