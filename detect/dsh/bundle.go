package dsh

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/jsondoc"
	"github.com/dsh-vision/dsh-vision/semverlint/gate"
)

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
	f.Lock, f.Mask = path+".lock", maskTokens
	p.Manifest = h.pending.Preview(f)

	if p.Manifest.Missing {
		for _, name := range h.template(p.Name) {
			p.Bundles = append(p.Bundles, Bundle{Name: name})
		}
	} else {
		manifest, err := jsondoc.Parse(p.Manifest)
		if syntax, ok := errors.AsType[*patch.SyntaxError](err); ok {
			p.Faults = append(p.Faults, newFault(BadSyntax, syntax.Span, LosesBoot, "%s", syntax.Reason))
		} else if p.Manifest.Start() > 0 && h.Release.Generation == GenerationA {
			p.Faults = append(p.Faults, newFault(BadSyntax, p.Manifest.Span(0, 0), LosesBoot, "the file starts with a byte order mark; save it as UTF-8 without one"))
		}
		for _, item := range manifest.Get("dsh", "profile", "bundles").Items() {
			p.Bundles = append(p.Bundles, Bundle{Name: item.Text(), Span: item.Span()})
		}
	}
	for i := range p.Bundles {
		if err := p.loadBundle(&p.Bundles[i]); err != nil {
			return err
		}
	}
	return nil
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
		p.Faults = append(p.Faults, newFault(BadBundle, bundle.Span, loss, "bundle %s %s", bundle.Name, reason))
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
	if !declared.Exists() {
		return nil, "names no dsh.bundle.patch in its package.json", nil
	}
	if verdict := p.gateVerdict(manifest); !shipped && verdict.Skipped {
		return nil, "fails dsh's version gate: " + verdict.Reason, nil
	}
	paths := declared.Items()
	if declared.IsString() {
		paths = []jsondoc.Value{declared}
	}
	for _, path := range paths {
		layer, err := p.home.layer(filepath.Join(bundle.Dir, path.Text()), BundleLayer, "")
		if err != nil {
			return nil, "", err
		}
		if layer.File.Missing {
			return nil, "lacks its patch file", nil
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
