// Package storage keeps indexes on disk: immutable, checksummed, memory-mapped files, and for each index a manifest
// that names its files and is replaced atomically. It knows nothing of what the files mean.
//
// Many processes read an index while one writes. No file is ever changed in place or replaced while it may be mapped,
// which Windows would refuse: files get fresh names, and those that no manifest names are removed when they can be.
// What can be made again from the source need not be flushed to disk, since a torn file fails its checksums.
package storage
