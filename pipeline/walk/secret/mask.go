package secret

// Mask overwrites each secret value in the text of the file at path, in place.
func Mask(_ string, text []byte) { Redact(text) }
