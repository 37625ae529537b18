package dsh

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/jsondoc"
	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

// Profile is what dsh would serve when started with one profile.
type Profile struct {
	Name string
	Dir  string
	// Manifest is the profile's package.json. It is Missing for a profile that dsh
	// would create from its template.
	Manifest *patch.File
	Bundles  []Bundle
	// Layers are the files in force, lowest first.
	Layers []*Layer
	// Patch is the profile's own patch, and Settings is settings.yaml or what
	// stands in for it. Either file may be Missing; Settings may be nil.
	Patch, Settings *Layer

	// Rows are the composed rows in order, with groups flattened.
	Rows []*Row
	// Skipped are the user's patch items that dsh passes over.
	Skipped []Skip
	// Sections are the adapter configs as written, in force or not.
	Sections []*Section

	// Routes are the ones that dsh serves; none if it does not boot.
	Routes []*Route
	// Unserved are the models that are configured and lost to a fault.
	Unserved []*Model
	Default  DefaultModel
	Faults   []*Fault
	// Opaque are the `!!js` expressions that decide what is served.
	Opaque []*yamldoc.Node
	// Import is what a leftover settings.yaml will do from 0.1.7 on, or nil.
	Import *Import

	home       *Home
	running    map[string]bool // the packages of the rows that are not disabled
	modelsRead int
}

// DefaultModel is the model that new sessions start with.
type DefaultModel struct {
	Route, ID string
	Span      patch.Span
}

func (h *Home) loadProfile(name string) (*Profile, error) {
	p := &Profile{Name: name, Dir: filepath.Join(h.Dir, "profiles", name), home: h, running: map[string]bool{}}
	if err := errors.Join(p.loadBundles(), p.loadPatches()); err != nil {
		return nil, err
	}
	p.compose()
	if err := p.loadSettings(); err != nil {
		return nil, err
	}
	return p, p.resolve()
}

// ReloadsPatches reports whether a running dsh picks up an edited patch.
func (p *Profile) ReloadsPatches() bool {
	switch p.home.Release.Generation {
	case GenerationA:
		return true
	case GenerationB:
		manifest, _ := jsondoc.Parse(p.Manifest) // one that does not parse sets nothing
		return manifest.Get("dsh", "profile", "patchReload").Text() == "live"
	default:
		if row := p.Row("hmr"); row != nil && (row.Disabled || !row.Uncertain) {
			return !row.Disabled
		}
		return p.Name == "web"
	}
}

func (p *Profile) loadPatches() error {
	h := p.home
	own, shared := filepath.Join(p.Dir, patchName), filepath.Join(h.Dir, patchName)
	lock := own + ".lock"
	if !h.Release.SettingsAreLive() {
		lock = p.Manifest.Path + ".lock"
	}
	var err error
	if p.Patch, err = p.addPatch(own, ProfileLayer, lock); err != nil {
		return err
	}
	if _, err := p.addPatch(shared, HomeLayer, shared+".lock"); err != nil {
		return err
	}
	for _, path := range h.options.Patches {
		if path, err = filepath.Abs(path); err != nil {
			return err
		}
		overlay, err := p.addPatch(path, OverlayLayer, path+".lock")
		if err != nil {
			return err
		}
		if overlay.File.Missing {
			return &fs.PathError{Op: "open the overlay", Path: path, Err: fs.ErrNotExist}
		}
	}
	return nil
}

func (p *Profile) addPatch(path string, kind LayerKind, lock string) (*Layer, error) {
	layer, err := p.home.layer(path, kind, lock)
	if err != nil || layer.File.Missing {
		return layer, err
	}
	if fault := patchFault(layer); fault != nil {
		p.Faults = append(p.Faults, fault)
	} else {
		p.Layers = append(p.Layers, layer)
	}
	return layer, nil
}

func patchFault(layer *Layer) *Fault {
	switch root := layer.Root; {
	case layer.Broken != nil:
		return newFault(BadSyntax, layer.Broken.Span, LosesBoot, "%s", layer.Broken.Reason)
	case !root.IsSet():
		return newFault(EmptyPatch, layer.File.Span(0, 0), LosesBoot, "a patch file must be a list, and this one is empty")
	case root.Kind != yamldoc.List:
		return newFault(BadRow, root.Span, LosesBoot, "a patch file must be a list of `- id:` items, and this one is %s", root.Kind)
	}
	for _, item := range layer.Root.Items {
		if item.Kind != yamldoc.Map {
			return newFault(BadRow, item.Written(), LosesBoot, "a patch item must be a mapping, and this one is %s", item.Kind)
		}
	}
	return nil
}

func (p *Profile) loadSettings() error {
	path := p.settingsPath()
	if path == "" {
		return nil
	}
	layer, err := p.home.layer(path, SettingsLayer, path+".lock")
	if err != nil {
		return err
	}
	p.Settings = layer
	if layer.File.Missing {
		return nil
	}
	var faults []*Fault
	switch {
	case layer.Broken != nil:
		faults = append(faults, newFault(BadSyntax, layer.Broken.Span, LosesBoot, "%s", layer.Broken.Reason))
	case layer.Root.IsSet() && layer.Root.Kind != yamldoc.Map:
		faults = append(faults, newFault(BadValue, layer.Root.Span, LosesBoot, "settings must be a mapping of sections, and this is %s", layer.Root.Kind))
	}
	if p.home.Release.SettingsAreLive() {
		p.Layers, p.Faults = append(p.Layers, layer), append(p.Faults, faults...)
	} else {
		p.Import = &Import{Faults: faults}
	}
	return nil
}

// settingsPath is "" if the profile reads no settings file, or one that cannot be told.
func (p *Profile) settingsPath() string {
	h := p.home
	if !h.Release.SettingsAreLive() {
		return filepath.Join(h.Dir, settingsName)
	}
	at := slices.IndexFunc(p.Rows, func(row *Row) bool { return row.Name == settingsFilePackage && !row.Disabled })
	if at < 0 {
		return ""
	}
	config := p.Rows[at].Config
	path, home := config.Get("path"), config.Get("dshHome")
	switch {
	case config.Is(yamldoc.Expression):
		p.Opaque = append(p.Opaque, config)
		return ""
	case config.IsSet() && config.Kind != yamldoc.Map, !isText(path), !isText(home):
		p.Faults = append(p.Faults, newFault(BadValue, config.Written(), LosesBoot, "the config of the settings row must be a mapping, with strings for `path` and `dshHome`"))
		return ""
	case path.IsSet():
		file := p.pathValue(path)
		if file != "" && !slices.Contains([]string{".yaml", ".yml", ".json"}, filepath.Ext(file)) {
			p.Faults = append(p.Faults, newFault(BadValue, path.Written(), LosesBoot, "the settings file must end in .yaml, .yml or .json"))
			return ""
		}
		return file
	case home.IsSet() && strings.TrimSpace(home.Text) != "":
		dir, err := expandPath(home.Str())
		if home.Kind == yamldoc.Expression {
			dir = p.pathValue(home)
		}
		if err != nil || dir == "" {
			return ""
		}
		return filepath.Join(dir, settingsName)
	}
	return filepath.Join(h.Dir, settingsName)
}

func isText(n *yamldoc.Node) bool { return !n.IsSet() || n.Is(yamldoc.String) || isExpression(n) }

// pathValue is a path as dsh resolves it, or "" for an expression other than
// dshHomePath with literal arguments.
func (p *Profile) pathValue(value *yamldoc.Node) string {
	if value.Kind != yamldoc.Expression {
		path, _ := filepath.Abs(value.Text) // with no working directory, it cannot be told
		return path
	}
	parts, ok := homePathArguments(value.Text)
	if !ok {
		p.Opaque = append(p.Opaque, value)
		return ""
	}
	return filepath.Join(append([]string{p.home.Dir}, parts...)...)
}

// Models lists the models that the profile serves, in order.
func (p *Profile) Models() []*Model { return modelsOf(p.Routes) }

// Route finds a served route by name.
func (p *Profile) Route(name string) *Route {
	for _, route := range p.Routes {
		if route.Name == name {
			return route
		}
	}
	return nil
}

// DefaultModel is the model that new sessions start with, or nil if the profile
// does not serve it.
func (p *Profile) DefaultModel() *Model {
	route := p.Route(p.Default.Route)
	if route == nil {
		return nil
	}
	return cmp.Or(route.Model(p.Default.ID), route.Unlisted(p.Default.ID))
}
