package semverlint

import (
	"cmp"
	"path/filepath"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/dsh-vision/dsh-vision/patch"
)

const workspaceFile = "pnpm-workspace.yaml"

// pnpmWorkspace holds the ranges that pnpm publishes in place of "catalog:".
type pnpmWorkspace struct {
	Catalog  map[string]string
	Catalogs map[string]map[string]string
}

// workspaces remembers the pnpm workspace that each folder belongs to.
type workspaces map[string]pnpmWorkspace

// catalogRange returns what a "catalog:" spec in manifest stands for, or "".
func (w workspaces) catalogRange(manifest *patch.File, spec, name string) string {
	workspace := w.of(filepath.Dir(manifest.Target()))
	catalog := cmp.Or(strings.TrimSpace(strings.TrimPrefix(spec, catalogPrefix)), "default")
	if catalog == "default" && workspace.Catalog != nil {
		return workspace.Catalog[name]
	}
	return workspace.Catalogs[catalog][name]
}

func (w workspaces) of(dir string) pnpmWorkspace {
	workspace, known := w[dir]
	if known {
		return workspace
	}
	// A file that cannot be read is for pnpm to report. Its entries go unjudged.
	switch file, err := patch.ReadOptional(filepath.Join(dir, workspaceFile)); {
	case err != nil:
	case !file.Missing:
		_ = yaml.Unmarshal(file.Data, &workspace)
	case filepath.Dir(dir) != dir:
		workspace = w.of(filepath.Dir(dir))
	}
	w[dir] = workspace
	return workspace
}
