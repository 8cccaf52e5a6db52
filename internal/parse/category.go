package parse

// CategoryOf returns the category that a file's name indicates.
func CategoryOf(path string) Category { return detect(path, nil).category }
