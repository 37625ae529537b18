package semverlint

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/jsondoc"
	"github.com/dsh-vision/dsh-vision/semverlint/gate"
)

// Profile is a dsh profile and what it loads.
type Profile struct {
	Name string
	// Manifest is the profile's own package.json, which may be Missing.
	Manifest *patch.File
	Modules  []Module
}

// Module is a bundle of a profile, or the module of one of its enabled rows.
type Module struct {
	// Specifier is a package name with an optional subpath, or a path.
	Specifier string
	// Dir is the package's folder, if it is known.
	Dir string
	// Span is where the profile asks for the module.
	Span patch.Span
}

func (p Profile) dir() string { return filepath.Dir(p.Manifest.Path) }

// locate returns the path of the package.json that the gate reads for a module,
// or "" for one that comes with dsh or belongs to no package.
func (p Profile) locate(module Module, dependencies jsondoc.Value) string {
	if path, ok := p.localPath(module.Specifier); ok {
		if manifest := enclosingManifest(path); manifest != p.Manifest.Path {
			return manifest
		}
		return ""
	}
	name := packageName(module.Specifier)
	addedByUser := gate.IsDshPackage(name) && dependencies.Get(name).Exists()
	shipped := strings.HasPrefix(name, "@deepseek-ai/") && !addedByUser
	switch {
	case shipped || !filepath.IsLocal(name) || strings.ContainsAny(name, ":#"):
		return ""
	case module.Dir != "":
		return filepath.Join(module.Dir, manifestName)
	}
	return filepath.Join(p.dir(), "node_modules", name, manifestName)
}

func (p Profile) localPath(specifier string) (string, bool) {
	if u, err := url.Parse(specifier); err == nil && u.Scheme == "file" {
		// A Windows path follows a slash: file:///C:/plugin.js.
		if drive := strings.TrimPrefix(u.Path, "/"); filepath.IsAbs(drive) {
			return drive, true
		}
		return u.Path, true
	}
	if strings.HasPrefix(specifier, ".") {
		return filepath.Join(p.dir(), specifier), true
	}
	return specifier, filepath.IsAbs(specifier)
}

func enclosingManifest(path string) string {
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	for dir := filepath.Dir(path); dir != path; path, dir = dir, filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, manifestName)); err == nil {
			return filepath.Join(dir, manifestName)
		}
	}
	return ""
}

// packageName drops the subpath from a specifier such as @scope/name/server.
func packageName(specifier string) string {
	name, rest, _ := strings.Cut(specifier, "/")
	if strings.HasPrefix(name, "@") {
		rest, _, _ = strings.Cut(rest, "/")
		return name + "/" + rest
	}
	return name
}
