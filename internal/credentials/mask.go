package credentials

import (
	"strings"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
)

const stars = "********"

// Mask hides a key, leaving just enough of a long one to tell it from another.
func Mask(key string) string {
	const shown, shortest = 4, 20
	if runes := []rune(key); len(runes) >= shortest {
		return stars + string(runes[len(runes)-shown:])
	}
	return stars
}

// IsName reports whether name can be the name of a variable.
func IsName(name string) bool {
	return name != "" && (name[0] < '0' || name[0] > '9') && strings.Trim(strings.ToUpper(name), nameCharacters) == ""
}

const nameCharacters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

// ShowName returns a variable's name, or a mask if it may be a key that was pasted
// in the name's place. None of it shows, since errors reach the Settings page.
func ShowName(name string) string {
	if dsh.IsVariableName(name) {
		return name
	}
	return stars
}
