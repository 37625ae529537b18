package dsh

import "strings"

// homePathArguments reads `dshHomePath('a', "b")`, the one expression whose value
// is known without running it.
func homePathArguments(expression string) ([]string, bool) {
	inside, called := strings.CutPrefix(strings.TrimSpace(expression), "dshHomePath(")
	inside, closed := strings.CutSuffix(inside, ")")
	if !called || !closed {
		return nil, false
	}
	if strings.TrimSpace(inside) == "" {
		return nil, true
	}
	var parts []string
	for argument := range strings.SplitSeq(inside, ",") {
		argument = strings.TrimSpace(argument)
		last := len(argument) - 1
		if last < 1 || argument[0] != argument[last] || !strings.ContainsAny(argument[:1], `'"`) || strings.ContainsAny(argument[1:last], `'"\`) {
			return nil, false
		}
		parts = append(parts, argument[1:last])
	}
	return parts, true
}
