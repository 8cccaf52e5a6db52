module sindexer/internal/parse/native

go 1.26.0

require (
	github.com/klauspost/compress v1.20.5
	github.com/tree-sitter/go-tree-sitter v0.25.0
	sindexer v0.0.0
)

require (
	github.com/cespare/xxhash/v2 v2.3.0 // indirect
	github.com/mattn/go-pointer v0.0.1 // indirect
)

replace sindexer => ../../..
