package detect

import (
	"slices"
	"strings"

	"github.com/dsh-vision/dsh-vision/internal/text"
)

// Suggester words the commands that a user might run next.
type Suggester struct {
	// Flags are added to each, so that it reads the same dsh.
	Flags []string
}

// Command is a dsh-vision command line, quoted for the shell. The selector may be "".
func (s Suggester) Command(verb, selector string, flags ...string) string {
	words := slices.Concat([]string{"dsh-vision", verb}, flags, s.Flags)
	switch {
	case strings.HasPrefix(selector, "-"):
		words = append(words, "--", selector)
	case selector != "":
		words = slices.Insert(words, 2, selector)
	}
	return text.Command(words...)
}
