package dsh

import (
	"strings"

	"github.com/dsh-vision/dsh-vision/internal/mask"
)

// IsVariableName tells the name of a variable, which is safe to show, from a key
// pasted in its place.
func IsVariableName(name string) bool { return mask.IsVariableName(name) }

// shown is a name from a config as a fault's reason may quote it.
func shown(name string) string {
	const most = 100
	if len(name) > most {
		name = strings.ToValidUTF8(name[:most], "") + "..."
	}
	return string(mask.Text([]byte(name)))
}
