package dsh

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dsh-vision/dsh-vision/internal/mask"
	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/jsondoc"
	"github.com/dsh-vision/dsh-vision/semverlint/gate"
)

const maxBundles = 1000

// Bundle is a package that a profile lists.
type Bundle struct {
	Name string
	// Dir is "" for a bundle that is not in reach.
	Dir string
	// Span is its place in the profile's package.json; zero for a template's.
	Span patch.Span
}

// template lists the bundles of a profile that dsh creates on first use, and is
// nil for any other name.
func (h *Home) template(name string) []string {
	switch {
	case name == "web":
		return []string{basePackage, "@deepseek-ai/dsh-web-app"}
	case name == "headless":
		return []string{basePackage, "@deepseek-ai/dsh-headless"}
	case (name == "sdk" || name == "acp") && h.Release.AtLeast("0.1.5-0"), name == "desktop" && h.Release.Generation > GenerationA:
		return []string{basePackage} // their own bundles hold no model config
	case name == "sdk-minimal" && h.Release.AtLeast("0.1.5-0"):
		return []string{}
	}
	return nil
}

func (p *Profile) loadBundles() error {
	h := p.home
	path := filepath.Join(p.Dir, "package.json")
	f, err := patch.ReadOptional(path)
	if err != nil {
		p.Manifest = &patch.File{Path: path, Missing: true}
		return err
	}
	f.Lock, f.Mask = path+".lock", mask.Text
	p.Manifest = h.pending.Preview(f)

	if p.Bundles = p.listedBundles(); len(p.Bundles) > maxBundles {
		return &fs.PathError{Op: "read", Path: path, Err: fmt.Errorf("lists more than the limit of %d bundles", maxBundles)}
	}
	for i := range p.Bundles {
		if err := p.loadBundle(&p.Bundles[i]); err != nil {
			return err
		}
	}
	return nil
}

func (p *Profile) listedBundles() (bundles []Bundle) {
	if p.Manifest.Missing {
		for _, name := range p.home.template(p.Name) {
			bundles = append(bundles, Bundle{Name: name})
		}
		return bundles
	}
	reject := func(span patch.Span, reason string) {
		p.Faults = append(p.Faults, newFault(BadSyntax, span, LosesBoot, "%s", reason))
	}
	manifest, err := jsondoc.Parse(p.Manifest)
	list := manifest.Get("dsh", "profile", "bundles")
	switch syntax, broken := errors.AsType[*patch.SyntaxError](err); {
	case broken:
		reject(syntax.Span, syntax.Reason)
	case p.Manifest.Start() > 0 && p.home.Release.Generation == GenerationA:
		reject(p.Manifest.Span(0, 0), "the file starts with a byte order mark; save it as UTF-8 without one")
	case !manifest.IsObject():
		reject(manifest.Span(), "the file must hold a JSON object")
	case list.Exists() && !list.IsNull() && !list.IsArray():
		reject(list.Span(), "`bundles` must be a list of package names")
	}
	for _, item := range list.Items() {
		bundles = append(bundles, Bundle{Name: item.Text(), Span: item.Span()})
	}
	return bundles
}

func (p *Profile) loadBundle(bundle *Bundle) error {
	h := p.home
	shipped := strings.HasPrefix(bundle.Name, "@deepseek-ai/")
	if bundle.Dir = h.installedPackage(bundle.Name); bundle.Dir == "" && (!shipped || h.InstallDir != "") {
		bundle.Dir = findPackage(p.Dir, bundle.Name)
	}
	// The desktop app keeps its packages in an archive.
	if bundle.Dir == "" && shipped && (h.InstallDir == "" || p.Name == "desktop" || bundle.Span.IsZero() || bundle.Name == basePackage) {
		if bundle.Name == basePackage {
			p.Layers = append(p.Layers, h.builtInBase())
		}
		return nil
	}

	layers, reason, err := p.bundleLayers(bundle, shipped)
	if reason != "" {
		loss := LosesBundle
		if h.Release.SettingsAreLive() {
			loss = LosesBoot
		}
		p.Faults = append(p.Faults, newFault(BadBundle, bundle.Span, loss, "bundle %s %s", shown(bundle.Name), reason))
		return nil
	}
	p.Layers = append(p.Layers, layers...)
	return err
}

// bundleLayers reads a bundle's patches, or says why dsh cannot use it.
func (p *Profile) bundleLayers(bundle *Bundle, shipped bool) (layers []*Layer, reason string, err error) {
	if bundle.Dir == "" {
		return nil, "is not installed", nil
	}
	manifest := readManifest(bundle.Dir)
	declared := manifest.Get("dsh", "bundle", "patch")
	paths := []jsondoc.Value{declared}
	if declared.IsArray() && p.home.Release.Generation > GenerationA {
		paths = declared.Items()
	}
	if slices.ContainsFunc(paths, func(path jsondoc.Value) bool { return !path.IsString() }) {
		return nil, "names no dsh.bundle.patch in its package.json", nil
	}
	if verdict := p.gateVerdict(manifest); !shipped && verdict.Skipped {
		return nil, "fails dsh's version gate: " + string(mask.Text([]byte(verdict.Reason))), nil
	}
	for _, relative := range paths {
		path := filepath.Join(bundle.Dir, relative.Text())
		if !isFile(path) {
			return nil, "lacks its patch file", nil
		}
		layer, err := p.home.layer(path, BundleLayer, "")
		if err != nil {
			return nil, "", err
		}
		if fault := patchFault(layer); fault != nil {
			return nil, "has a bad patch file: " + fault.Reason, nil
		}
		layers = append(layers, layer)
	}
	return layers, "", nil
}

func (p *Profile) gateVerdict(manifest jsondoc.Value) gate.Verdict {
	release := p.home.Release
	if release.SettingsAreLive() || release.Source == Inferred {
		return gate.Verdict{}
	}
	plugin, err := gate.ParseManifest(manifest.Span().File.Data)
	if err != nil {
		return gate.Verdict{Skipped: true, Reason: err.Error()}
	}
	var exemptions gate.Exemptions
	if f, err := patch.Read(filepath.Join(p.Dir, gate.ExemptionsFile)); err == nil {
		exemptions, _ = gate.ParseExemptions(f.Data)
	}
	return gate.Check(plugin, release.Version, exemptions)
}

func (h *Home) installedPackage(name string) string {
	dir, known := h.packages[name]
	if !known && h.InstallDir != "" {
		dir = findPackage(h.InstallDir, name)
		h.packages[name] = dir
	}
	return dir
}

// builtInBase stands in for the rows of dsh-base that decide what is served.
func (h *Home) builtInBase() *Layer {
	const name = basePackage + " (built-in knowledge)"
	if h.onDisk[name] == nil {
		settings, deepSeek, model := settingsFilePackage, deepSeekPackage, "deepseek-v4-flash"
		if h.Release.AtLeast("0.1.5-0") {
			model = "deepseek-flash"
		}
		account := ""
		if !h.Release.SettingsAreLive() {
			settings, deepSeek = settingsImportPackage, deepSeekKeyPackage
			account = fmt.Sprintf("  - {id: llm-deepseek-account, name: %q}\n", deepSeekAccountPackage)
		}
		rows := fmt.Sprintf(`- insert:
  - {id: agent-default-model, name: %q, config: {provider: deepseek-official, model: %s}}
  - {id: settings, name: %q}
  - {id: credentials, name: "@deepseek-ai/dsh-credentials-local"}
  - {id: llm-pi-ai, name: %q}
  - {id: llm-deepseek, name: %q}
%s`, defaultModelPackage, model, settings, piAIPackage, deepSeek, account)
		layer, err := parseLayer(&patch.File{Path: name, Data: []byte(rows)}, BundleLayer)
		if err != nil {
			panic(err) // the text above is within every limit
		}
		layer.BuiltIn, h.onDisk[name] = true, layer
	}
	layer := h.onDisk[name]
	h.layers[layer.File] = layer
	return layer
}

// checkInstalled finds a row of the user's that names a package which is not
// there. Up to 0.1.6 that stops dsh; later it costs only that plugin.
func (p *Profile) checkInstalled(row *Row) {
	h, name := p.home, row.Items[0].Get("name")
	isPackage := row.Name != "" && !strings.ContainsAny(row.Name, `:\`) && !strings.ContainsAny(row.Name[:1], "./")
	if !isPackage || row.Disabled || row.Uncertain || !h.LayerOf(name.Span).Editable() ||
		h.InstallDir == "" || !h.Release.SettingsAreLive() || p.Name == "desktop" {
		return
	}
	parts := strings.Split(row.Name, "/")
	pkg := parts[0]
	if strings.HasPrefix(pkg, "@") && len(parts) > 1 {
		pkg += "/" + parts[1]
	}
	// With pnpm's own layout, dsh's packages are not all reachable from its launcher.
	if !strings.HasPrefix(pkg, "@deepseek-ai/") && h.installedPackage(pkg) == "" && findPackage(p.Dir, pkg) == "" {
		p.Faults = append(p.Faults, newFault(BadRow, name.Written(), LosesBoot, "this row's package is not installed in the profile"))
	}
}
