// Package paths compares slash-separated paths from a repository's top.
package paths

// IsUnder reports whether name is folder or lies below it. The top is "" or ".".
func IsUnder(name, folder string) bool {
	if folder == "" || folder == "." {
		return true
	}
	return (len(name) == len(folder) || len(name) > len(folder) && name[len(folder)] == '/') &&
		name[:len(folder)] == folder
}
