package ui

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/lipgloss"
)

// width is the number of columns that safe text takes.
func width(s string) int {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return lipgloss.Width(s)
		}
	}
	return len(s)
}

// wrap breaks s at spaces outside backticks, so that a command can be copied
// whole. The first line has its own room.
func wrap(s string, firstRoom, room int) []string {
	var lines []string
	for limit := firstRoom; width(s) > limit; limit = room {
		cut, quoted := -1, false
		for i := range len(s) {
			if s[i] == '`' {
				quoted = !quoted
			}
			if s[i] == ' ' && !quoted {
				if cut >= 0 && width(s[:i]) > limit {
					break
				}
				cut = i
			}
		}
		if cut < 0 {
			break
		}
		lines, s = append(lines, strings.TrimRight(s[:cut], " ")), s[cut+1:]
	}
	return append(lines, s)
}
