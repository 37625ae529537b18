// Package attachment finds the images that dsh has stored, by their ids.
package attachment

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const (
	idPrefix = "sha256:"
	// dsh's placeholder for an omitted image shows the first 8 of the 64 digits.
	fewestDigits, allDigits = 8, 64
)

// IsID reports whether arg is meant as an attachment id rather than a path.
func IsID(arg string) bool { return strings.HasPrefix(arg, idPrefix) }

// Path returns the file in a dsh home that holds the attachment. The id may be
// shortened, as long as only one attachment fits it.
func Path(home, id string) (string, error) {
	digits := strings.ToLower(strings.TrimPrefix(id, idPrefix))
	if len(digits) < fewestDigits || len(digits) > allDigits || strings.Trim(digits, "0123456789abcdef") != "" {
		return "", fmt.Errorf("an attachment id is %s and %d to %d hex digits", idPrefix, fewestDigits, allDigits)
	}
	objects := filepath.Join(home, "attachments", "v1", "objects")
	entries, err := os.ReadDir(filepath.Join(objects, digits[:2]))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	var names []string
	for _, entry := range entries {
		if name := entry.Name(); len(name) == allDigits && strings.HasPrefix(name, digits) {
			names = append(names, name)
		}
	}
	switch len(names) {
	case 0:
		return "", fmt.Errorf("no such attachment in %s", objects)
	case 1:
		return filepath.Join(objects, digits[:2], names[0]), nil
	}
	return "", fmt.Errorf("%d attachments start with these digits; give one in full:\n%s%s",
		len(names), idPrefix, strings.Join(names, "\n"+idPrefix))
}
