//go:build !windows

package main

import "syscall"

// detached lets a process outlive the group of the one that starts it.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
