package yamldoc

import (
	"math"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"
)

func (b *builder) scalar(n *Node, y *yaml.Node) error {
	data, start := b.file.Data, n.Span.Start
	if n.Text = y.Value; b.swapped {
		n.Text = restore(y.Value)
	}
	n.Span.End = scalarEnd(data, start, n.Text, y.Style)
	if y.Style&(yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle) != 0 {
		n.quote = byteAt(data, start)
	}
	isControl := func(r rune) bool { return isUnprintable(r) && (n.quote == 0 || r < ' ') }
	if b.swapped && b.dialect == Patch && strings.ContainsFunc(n.Span.Text(), isControl) {
		return b.reject(n.Span, "this value holds a control character")
	}

	n.Kind = String
	switch {
	case y.Style == 0:
		n.resolve(b.dialect, b.legacy)
	case y.Style&yaml.TaggedStyle == 0, y.Tag == "!!str":
	case y.Tag == "!!js" && b.dialect == Patch:
		if n.Kind = Expression; isEmpty(y) {
			return b.reject(b.file.Span(n.source.Start, start), "`!!js` needs an expression after it")
		}
	case y.Tag == "!!int" || y.Tag == "!!float" || y.Tag == "!!bool" || y.Tag == "!!null":
		n.resolve(b.dialect, b.legacy)
	case b.dialect == Patch:
		return b.reject(b.file.Span(n.source.Start, start), "dsh knows no such tag; its one tag is `!!js`")
	}
	return nil
}

// resolve gives unquoted text its type. Dates, `yes` and `1_000` stay strings,
// except under %YAML 1.1.
func (n *Node) resolve(dialect Dialect, legacy bool) {
	word := n.Text
	if legacy {
		switch word {
		case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON":
			word = "true"
		case "n", "N", "no", "No", "NO", "off", "Off", "OFF":
			word = "false"
		}
	}
	switch word {
	case "", "~", "null", "Null", "NULL":
		n.Kind, n.Text = Null, "null"
	case "true", "True", "TRUE", "false", "False", "FALSE":
		n.Kind, n.Text = Bool, strings.ToLower(word)
	default:
		if legacy {
			word = word[:1] + strings.ReplaceAll(word[1:], "_", "")
		}
		if number, ok := parseNumber(word, dialect); ok {
			// As a key, JavaScript spells the number its own way: 3.10 is "3.1".
			n.Kind, n.Number, n.Text = Number, number, strconv.FormatFloat(number, 'f', -1, 64)
		}
	}
}

func parseNumber(word string, dialect Dialect) (float64, bool) {
	if !isOneOf(word[0], "0123456789+-.") || strings.Contains(word, "_") {
		return 0, false
	}
	unsigned := word
	if isOneOf(word[0], "+-") {
		unsigned = word[1:]
	}
	switch prefix := unsigned[:min(2, len(unsigned))]; {
	case unsigned == ".inf" || unsigned == ".Inf" || unsigned == ".INF":
		return math.Inf(1 - 2*strings.Count(word, "-")), true
	case word == ".nan" || word == ".NaN" || word == ".NAN":
		return math.NaN(), true
	case prefix == "0x" || prefix == "0o" || prefix == "0b":
		number, err := strconv.ParseInt(word, 0, 64)
		return float64(number), err == nil && (dialect == Patch || word == unsigned && prefix != "0b")
	case strings.Trim(unsigned, "0123456789.eE+-") != "":
		return 0, false
	}
	number, err := strconv.ParseFloat(word, 64)
	return number, err == nil
}
