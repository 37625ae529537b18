package yamldoc_test

import (
	"encoding/base64"
	"errors"
	"flag"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

var edited = flag.String("edited", "", "with -readings, a file to write edited documents to, for testdata/generate.mjs to read")

func FuzzParse(f *testing.F) {
	for _, c := range parseCases() {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, dialect := range []yamldoc.Dialect{yamldoc.Settings, yamldoc.Patch} {
			root, err := parse(text, dialect)
			if syntax, ok := errors.AsType[*patch.SyntaxError](err); ok {
				_, _ = syntax.Span.Text(), syntax.Error() // either panics on a span outside the file
			}
			if err != nil {
				continue
			}
			for _, n := range nodes(root) {
				if source := n.Span.Text(); n.Is(yamldoc.String) && isVerbatim(source+n.Text) && source != n.Text {
					t.Errorf("the span of %q covers %q", n.Text, source)
				}
			}
		}
	})
}

func isVerbatim(source string) bool {
	return !strings.ContainsAny(source, "'\"\r\n|>\ufffd") && !strings.ContainsFunc(source, isPrivate)
}

// isPrivate is true of the plane that the shadow's stand-ins come from.
func isPrivate(r rune) bool { return r >= 0x100000 }

// FuzzEdits applies each editing method to each place in a document.
func FuzzEdits(f *testing.F) {
	for _, c := range editCases() {
		f.Add(c.before, "a: b")
	}
	f.Fuzz(func(t *testing.T, text, word string) {
		if len(text) < 400 && strings.ToValidUTF8(word, "") == word && !strings.ContainsFunc(text+word, isPrivate) {
			checkEdits(t, text, word, yamldoc.Settings)
			checkEdits(t, text, word, yamldoc.Patch)
		}
	})
}

func TestEditsOfGeneratedDocuments(t *testing.T) {
	var out strings.Builder
	for _, document := range generated(t) {
		for _, dialect := range []yamldoc.Dialect{yamldoc.Settings, yamldoc.Patch} {
			if results := checkEdits(t, string(document.Text), "a: b", dialect); len(results) > 0 {
				fmt.Fprintln(&out, base64.StdEncoding.EncodeToString([]byte(results[len(document.Text)%len(results)])))
			}
		}
	}
	if *edited != "" {
		if err := os.WriteFile(*edited, []byte(out.String()), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// nodes lists the values that are written in n, and n itself.
func nodes(n *yamldoc.Node) []*yamldoc.Node {
	all := []*yamldoc.Node{n}
	if n.Origin() == n {
		for _, pair := range n.Pairs {
			all = append(all, nodes(pair.Value)...)
		}
		for _, item := range n.Items {
			all = append(all, nodes(item)...)
		}
	}
	return all
}

// change is an edit of one node, with the value that the node should have afterwards.
type change struct {
	name  string
	edit  patch.Edit
	want  *yamldoc.Node
	drops patch.Span // the only text that may go, but for blanks, commas and a comment after it
}

func changes(n *yamldoc.Node, word string) (all []change) {
	const key = "new key"
	pairsWith := func(i int, pairs ...*yamldoc.Pair) *yamldoc.Node {
		return yamldoc.MapOf(slices.Concat(n.Pairs[:i], pairs, n.Pairs[i+1:])...)
	}
	itemsWith := func(i int, items ...*yamldoc.Node) *yamldoc.Node {
		return yamldoc.ListOf(slices.Concat(n.Items[:i], items, n.Items[i+1:])...)
	}
	for _, value := range []*yamldoc.Node{yamldoc.Str(word), sight(), model(word), yamldoc.ListOf(model(word))} {
		all = append(all, change{"Replace", n.Replace(value), value, n.Written()})
		if n.Origin() != n {
			continue
		}
		field := yamldoc.Field(key, value)
		for i, pair := range n.Pairs {
			all = append(all,
				change{"Set", n.Set(key, value, pair.Key.Text), pairsWith(i, pair, field), patch.Span{}},
				change{"Substitute", n.Substitute(pair, yamldoc.MapOf(field)), pairsWith(i, field), pair.Span()})
		}
		if n.Is(yamldoc.List) && len(n.Items) > 0 {
			all = append(all, change{"Extend", n.Extend(yamldoc.ListOf(value)), yamldoc.ListOf(append(slices.Clone(n.Items), value)...), patch.Span{}})
		}
	}
	if n.Is(yamldoc.String) {
		all = append(all, change{"Respell", n.Respell(word), yamldoc.Str(word), n.Written()})
	}
	if n.Origin() != n {
		return all
	}
	for i, pair := range n.Pairs {
		all = append(all,
			change{"Rename", pair.Rename(key), pairsWith(i, yamldoc.Field(key, pair.Value)), pair.Key.Written()},
			change{"Delete", n.Delete(pair), pairsWith(i), n.Span})
	}
	for i, item := range n.Items {
		all = append(all, change{"RemoveAt", n.RemoveAt(i), itemsWith(i), n.Span})
		for _, pair := range item.Pairs {
			if edit, ok := n.Hoist(i, pair.Value); ok && pair.Value.Is(yamldoc.Map) {
				all = append(all, change{"Hoist", edit, itemsWith(i, pair.Value), n.Span})
			} else if ok {
				all = append(all, change{"Hoist", edit, itemsWith(i, pair.Value.Items...), n.Span})
			}
		}
	}
	return all
}

// checkEdits returns the edited documents.
func checkEdits(t *testing.T, text, word string, dialect yamldoc.Dialect) (results []string) {
	root, err := parse(text, dialect)
	if err != nil {
		return nil
	}
	exotic := isExotic(root, text, dialect)
	for _, n := range nodes(root) {
		for _, c := range changes(n, word) {
			after := apply(c.edit)
			if exotic || dropsAnchor(n, c) {
				continue
			}
			results = append(results, after)
			got, err := parse(after, dialect)
			switch want := plain(swap(root, n, c.want)); {
			case err != nil:
				t.Errorf("%s: breaks the file (%v)\t%q\t%q", c.name, err, text, after)
			case !reflect.DeepEqual(plain(got), want):
				t.Errorf("%s: means something else ()\t%q\t%q", c.name, text, after)
			case dropsOtherText(c):
				t.Errorf("%s: drops other text ()\t%q\t%q", c.name, text, after)
			}
		}
	}
	return results
}

// isExotic is true of the documents for which an edit need only not panic. Callers
// parse each result before they write it.
func isExotic(root *yamldoc.Node, text string, dialect yamldoc.Dialect) bool {
	oddKey := func(pair *yamldoc.Pair) bool {
		key := pair.Key
		return key.Kind != yamldoc.String && key.Kind != yamldoc.Number || key.Text == "new key" || key.Text == "<<" || key.Shared() ||
			strings.ContainsAny(key.Span.Text(), "\r\n")
	}
	emptyItem := func(item *yamldoc.Node) bool { return item.Span.Start == item.Span.End } // js-yaml misplaces what follows one
	return slices.ContainsFunc(nodes(root), func(n *yamldoc.Node) bool {
		return slices.ContainsFunc(n.Pairs, oddKey) || dialect == yamldoc.Patch && slices.ContainsFunc(n.Items, emptyItem)
	}) || dialect == yamldoc.Settings && strings.Count(text, "\r") > strings.Count(text, "\r\n") || exoticText.MatchString(text)
}

// exoticText finds null bytes, explicit keys, tags other than `!!js`, and a block scalar with a
// line further down that would join it if the entry between them went.
var exoticText = regexp.MustCompile(`\x00|\?(\s|$)|!!?([^!j]|$)|(?s)[|>].*[\r\n]( *\t| +[#\r\n]| +$)|[|>]\d?\+`)

// dropsAnchor is true where aliases elsewhere would change or lose their value.
func dropsAnchor(n *yamldoc.Node, c change) bool {
	return slices.ContainsFunc(nodes(n), func(inner *yamldoc.Node) bool {
		return inner.Shared() && (inner == n || inner.Origin() == inner && inner.Span.Start >= c.edit.Span.Start && inner.Span.End <= c.edit.Span.End)
	})
}

func dropsOtherText(c change) bool {
	span := c.edit.Span
	if c.drops.IsZero() {
		return !strings.Contains(c.edit.Text, span.Text())
	}
	before := string(span.File.Data[span.Start:max(span.Start, c.drops.Start)])
	after := string(span.File.Data[min(span.End, c.drops.End):span.End])
	return strings.Contains(before, "#") && !strings.Contains(before, "&") ||
		c.name != "Delete" && c.name != "RemoveAt" && !strings.Contains(c.edit.Text, after)
}

// swap copies a tree with one node exchanged.
func swap(n, old, with *yamldoc.Node) *yamldoc.Node {
	switch {
	case n == old:
		return with
	case n.Kind < yamldoc.List:
		return n
	}
	copied := &yamldoc.Node{Kind: n.Kind}
	for _, pair := range n.Pairs {
		copied.Pairs = append(copied.Pairs, &yamldoc.Pair{Key: pair.Key, Value: swap(pair.Value, old, with)})
	}
	for _, item := range n.Items {
		copied.Items = append(copied.Items, swap(item, old, with))
	}
	return copied
}
