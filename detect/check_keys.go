package detect

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/dsh-vision/dsh-vision/detect/dsh"
	"github.com/dsh-vision/dsh-vision/internal/diag"
	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

// checkIgnoredKeys finds the keys that dsh passes over without a word.
func (e *exam) checkIgnoredKeys() {
	if settings := e.profile.Settings; settings != nil {
		e.checkLineEndings(settings.File)
		e.checkSectionNames(settings.Root)
	}
	for _, section := range e.profile.Sections {
		if section.Layer.Editable() && section.Replaced == nil {
			e.checkSectionKeys(section)
		}
	}
	for _, route := range e.written {
		e.checkRouteKeys(route)
		for _, m := range route.models() {
			e.checkMerge(m.subject, m.entry)
			e.checkModelKeys(route.adapter, m)
		}
	}
}

func (e *exam) ignored(about subject, pair *yamldoc.Pair, format string, args ...any) *finding {
	return e.add(about, diag.Finding{
		Code: codeKeyIgnored, Severity: diag.Warning, Span: pair.Key.Span,
		Message: "dsh ignores this key: " + fmt.Sprintf(format, args...),
	})
}

// rename offers to give a pair the key that was meant, unless the mapping has it.
func (f *finding) rename(owner *yamldoc.Node, pair *yamldoc.Pair, key string) {
	if owner.Pair(key) == nil {
		f.mend(respells, "rename it to `"+key+"`", pair.Rename(key))
	}
	if holdsUnjudged(pair.Value) {
		f.withhold(unjudged)
	}
}

// checkLineEndings explains a file that reads as one long comment or value.
func (e *exam) checkLineEndings(settings *patch.File) {
	if data := bytes.TrimSpace(settings.Data); bytes.Count(data, []byte("\r")) > bytes.Count(data, []byte("\r\n")) {
		e.add(subject{}, diag.Finding{
			Code: codeLineEndings, Severity: diag.Warning, Span: settings.Span(0, 0), Help: "save the file with LF or CRLF line endings",
			Message: "dsh misreads this file: it has lines that end in a lone carriage return, which dsh takes for text",
		})
	}
}

func (e *exam) checkSectionNames(root *yamldoc.Node) {
	e.checkMerge(subject{}, root)
	for _, pair := range root.Entries() {
		name := pair.Key.Text
		switch meant := meantAdapter(name, pair.Value); {
		case strings.HasPrefix(name, "\u00a0") || strings.HasPrefix(name, "\u3000"):
			e.ignored(subject{}, pair, "a no-break or full-width space indents it; use plain spaces")
			return
		case name == "providers" && looksLikeRoutes(pair.Value):
			e.ignored(subject{}, pair, "`providers` belongs under `%s`", dsh.PiAI)
		case meant != "" && name != string(meant):
			if f := e.ignored(subject{}, pair, "the section is named `%s`", meant); root.Pair(string(meant)) == nil {
				e.wake(f, string(meant), pair.Value, "rename it to `"+string(meant)+"`", pair.Rename(string(meant)))
			}
		}
	}
}

// meantAdapter is the adapter that a misspelt name and its config point to, or "".
// The name must be close, since other plugins have configs of the same shape.
func meantAdapter(name string, config *yamldoc.Node) dsh.Adapter {
	switch strings.TrimPrefix(strings.TrimPrefix(squash(name), "@deepseekai/"), "dsh") {
	case "llmpiai", "llmpi", "piai", "llmpia", "llmapiai", "llmpiapi":
		if looksLikeRoutes(config.Get("providers")) {
			return dsh.PiAI
		}
	case "llmdeepseek", "deepseek", "deepseekofficial", "llmdeepseekofficial", "llmdeepseekapikey":
		if config.Get("models").Is(yamldoc.List) {
			return dsh.DeepSeek
		}
	}
	return ""
}

func looksLikeRoute(config *yamldoc.Node) bool {
	return config.Get("models").Is(yamldoc.List) || config.Get("baseURL") != nil || config.Get("modelOverrides") != nil || config.Get("apiKeyEnv") != nil
}

func looksLikeRoutes(providers *yamldoc.Node) bool {
	return slices.ContainsFunc(providers.Entries(), func(pair *yamldoc.Pair) bool { return looksLikeRoute(pair.Value) })
}

func (e *exam) checkSectionKeys(section *dsh.Section) {
	config := section.Config
	if wrapper := config.Pair("config"); wrapper != nil && section.Layer.Kind == dsh.SettingsLayer {
		e.ignored(subject{}, wrapper, "a settings section has no `config` wrapper; move its content up a level")
		return
	}
	if section.Adapter != dsh.PiAI || config.Get("provider").Is(yamldoc.String) {
		return
	}
	e.checkMerge(subject{}, config)
	e.checkMerge(subject{}, config.Get("providers"))
	for _, pair := range config.Entries() {
		switch key := pair.Key.Text; {
		case key == "providers" || key == "<<":
		case looksLikeRoutes(pair.Value) && strings.HasPrefix(squash(key), "provider"):
			if f := e.ignored(subject{}, pair, "routes go under `providers`"); section.Row.Config == config || section.Row.Config == nil {
				f.rename(config, pair, "providers")
			}
		case looksLikeRoute(pair.Value) || key == "models":
			e.ignored(subject{}, pair, "a route and its models go under `providers`; check the indentation")
		}
	}
}

func (e *exam) checkRouteKeys(route writtenRoute) {
	about := subject{route: route.name}
	e.checkMerge(about, route.config)
	known := []string{"baseURL", "apiKeyEnv", "models"}
	if route.adapter == dsh.PiAI {
		known = append(known, "api", "modelOverrides", "defaultInput")
	}
	for _, pair := range route.config.Entries() {
		key := pair.Key.Text
		at := slices.IndexFunc(known, func(name string) bool { return squash(name) == squash(key) })
		switch {
		case at >= 0 && known[at] == key:
		case (isInputKey(key) || squash(key) == "defaultinput") && saysImage(pair.Value):
			e.checkRouteInput(route, pair)
		case at >= 0:
			e.ignored(about, pair, "it is spelt `%s`", known[at]).rename(route.config, pair, known[at])
		case key == "modelOverrides" && route.adapter == dsh.DeepSeek:
			e.ignored(about, pair, "%s has no overrides; list the model under `models`", route.adapter)
		case squash(key) == "apikey":
			e.ignored(about, pair, "config names a variable in `apiKeyEnv`, and never holds the key")
		}
	}
}

// checkRouteInput offers a route-wide declaration only if every model that it
// would reach is known to see.
func (e *exam) checkRouteInput(route writtenRoute, pair *yamldoc.Pair) {
	about := subject{route: route.name}
	if route.adapter != dsh.PiAI {
		e.ignored(about, pair, "`inputModalities` goes on each entry of `models`")
		return
	}
	f := e.ignored(about, pair, "`input` goes on a model, and `defaultInput` on a route")
	ids := inheritingIDs(route.config)
	allSee := !slices.ContainsFunc(ids, func(id string) bool { return e.weighWritten(subject{route.name, id}).Sees != Yes })
	if len(ids) > 0 && allSee && isValidList(pair.Value) {
		f.rename(route.config, pair, "defaultInput")
	} else {
		f.Help = fmt.Sprintf("remove it; `%s` declares every model not known to be text-only", e.Command("fix", route.name+"/*", "--write"))
	}
}

// checkModelKeys finds a declaration under a key that the adapter does not read.
// It is the user's word that the model sees, so only contrary evidence stops its repair.
func (e *exam) checkModelKeys(adapter dsh.Adapter, m writtenModel) {
	key := adapter.InputKey()
	own := m.entry.Pair(key)
	if own != nil && saysImage(own.Value) || adapter != dsh.PiAI && !e.home.Release.DeepSeekTakesImages() {
		return
	}
	for _, pair := range m.entry.Entries() {
		if own == nil && saysTextOnly(pair) {
			e.ignored(m.subject, pair, "on %s, a model is made text-only by `%s: [text]`", adapter, key)
			return
		}
		if pair == own || !isInputKey(pair.Key.Text) || !saysImage(pair.Value) {
			continue
		}
		if served := e.served[m.subject]; served != nil && served.TakesImages() {
			return
		}
		f := e.ignored(m.subject, pair, "on %s, image input is declared by `%s: [text, image]`", adapter, key)
		switch evidence := e.weighWritten(m.subject); {
		case evidence.Sees == No || evidence.RejectsWebP:
			f.Notes, f.Help = []diag.Note{{Kind: "evidence", Text: evidence.Reason}}, "remove it"
		case !meansInput(pair.Key.Text):
			f.Help = fmt.Sprintf("if it means that the model sees, run `%s`", e.Command("fix", m.String(), "--write"))
		case own != nil:
			f.Help = "remove it, or add `image` to `" + key + "`"
		case isValidList(pair.Value):
			f.rename(m.entry, pair, key)
		default:
			f.mend(respells, "add `"+key+": [text, image]`", m.entry.Set(key, yamldoc.Strings(dsh.Text, dsh.Image), "id"))
		}
		return
	}
}

func isValidList(value *yamldoc.Node) bool {
	return value.Has(dsh.Text) && value.Has(dsh.Image) && len(value.Items) == 2
}

// checkMerge finds a `<<`, which both of dsh's parsers keep as a plain key.
func (e *exam) checkMerge(about subject, owner *yamldoc.Node) {
	pair := owner.Pair("<<")
	if pair == nil {
		return
	}
	f := e.add(about, diag.Finding{
		Code: codeMergeIgnored, Severity: diag.Warning, Span: pair.Span(),
		Message: "dsh does not merge `<<`, so these fields have no effect",
	})
	sources := pair.Value.Items
	if pair.Value.Is(yamldoc.Map) {
		sources = []*yamldoc.Node{pair.Value}
	}
	fields := yamldoc.MapOf()
	for _, source := range sources {
		if source.Origin() == source || !source.Is(yamldoc.Map) {
			return // written in place, where it may hold comments or an anchor
		}
		for _, field := range source.Pairs {
			if (field.Key.Text == "<<" || owner.Pair(field.Key.Text) == nil) && fields.Pair(field.Key.Text) == nil {
				fields.Pairs = append(fields.Pairs, field)
			}
		}
	}
	if len(sources) > 0 {
		f.mend(respells, "write the fields out", owner.Substitute(pair, fields))
	}
	switch {
	case about == subject{}:
		f.withhold("it would bring whole routes or rows into force")
	case holdsUnjudged(fields):
		f.withhold(unjudged)
	}
}
