package detect_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

// object and array are a config before it has a layout. Their other values are strings.
type (
	object []field
	array  []any
	field  struct {
		key   string
		value any
	}
)

// layout writes a config in one of the many ways that people and programs do.
type layout struct {
	*rand.Rand
	step      int
	flushList bool // dashes stand level with their key
	flowRate  float64
	json      bool
	noisy     bool // comments, blank lines and trailing blanks
}

func randomLayout(random *rand.Rand) layout {
	return layout{
		Rand: random, step: []int{2, 2, 3, 4}[random.IntN(4)], flushList: random.IntN(3) == 0,
		flowRate: []float64{0, 0, 0.15, 0.6}[random.IntN(4)], json: random.IntN(8) == 0, noisy: random.IntN(2) == 0,
	}
}

func (l layout) document(root any) string {
	text := l.block(root, 0)
	if l.json {
		text = l.flow(root, 0, l.IntN(2) == 0)
	} else if l.noisy {
		text = []string{"# 配置 \u2028 notes\n", "---\n", "\n\n"}[l.IntN(3)] + text
	}
	if l.IntN(4) > 0 {
		text += "\n"
	}
	if l.IntN(3) == 0 {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if l.IntN(5) == 0 {
		text = "\ufeff" + text
	}
	return text
}

func (l layout) scalar(text string) string {
	switch choice := l.IntN(6); {
	case l.json || choice == 0:
		return strconv.Quote(text)
	case choice == 1 || strings.ContainsAny(text, "@#"):
		return "'" + text + "'"
	}
	return text
}

func (l layout) lineEnd(indent int) string {
	noise := ""
	if l.noisy {
		noise = []string{"", "", "", "  # input: [text] 备注", "  ", "\n", "\n\t", "\n# - id: old"}[l.IntN(8)]
	}
	return noise + "\n" + strings.Repeat(" ", indent)
}

func (l layout) block(value any, indent int) string {
	var entries []string
	switch value := value.(type) {
	case object:
		for _, f := range value {
			inner := indent + l.step
			if _, isList := f.value.(array); isList && l.flushList {
				inner = indent
			}
			if text, ok := l.inline(f.value, indent); ok {
				entries = append(entries, f.key+": "+text)
			} else {
				entries = append(entries, f.key+":"+l.lineEnd(inner)+l.block(f.value, inner))
			}
		}
	case array:
		for _, item := range value {
			text, ok := l.inline(item, indent)
			if !ok {
				text = l.block(item, indent+2)
			}
			entries = append(entries, "- "+text)
		}
	}
	for i := 1; i < len(entries); i++ {
		entries[i] = l.lineEnd(indent) + entries[i]
	}
	return strings.Join(entries, "")
}

func (l layout) inline(value any, indent int) (string, bool) {
	_, isScalar := value.(string)
	if list, ok := value.(array); !isScalar && (!ok || len(list) > 0) && l.Float64() >= l.flowRate {
		return "", false
	}
	return l.flow(value, indent+2, l.IntN(2) == 0), true
}

func (l layout) flow(value any, indent int, tall bool) string {
	var entries []string
	brackets := "[]"
	switch value := value.(type) {
	case string:
		return l.scalar(value)
	case object:
		brackets = "{}"
		for _, f := range value {
			key := f.key
			if l.json {
				key = strconv.Quote(key)
			}
			entries = append(entries, key+": "+l.flow(f.value, indent+2, tall))
		}
	case array:
		for _, item := range value {
			entries = append(entries, l.flow(item, indent+2, tall))
		}
	}
	if !tall {
		return brackets[:1] + strings.Join(entries, ", ") + brackets[1:]
	}
	outer := "\n" + strings.Repeat(" ", indent)
	return fmt.Sprintf("%c%s  %s%s%c", brackets[0], outer, strings.Join(entries, ","+outer+"  "), outer, brackets[1])
}
