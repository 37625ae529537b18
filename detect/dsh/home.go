package dsh

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dsh-vision/dsh-vision/detect/catalog"
	"github.com/dsh-vision/dsh-vision/internal/text"
	"github.com/dsh-vision/dsh-vision/patch"
	"github.com/dsh-vision/dsh-vision/patch/yamldoc"
)

const (
	settingsName = "settings.yaml"
	importedName = "settings.yaml.imported"
	patchName    = "cordis.patch.yml"
)

// Home is a dsh home, resolved. It is not safe for concurrent use.
type Home struct {
	Dir     string
	Release Release
	// InstallDir is the launcher package's folder, or "" with no install in reach.
	InstallDir string
	// Providers is pi-ai's catalog: the install's, or an embedded one.
	Providers *catalog.Providers
	// Assumptions says, a sentence each, what was not read from an install.
	Assumptions []string
	// Profiles are the ones that Options chose.
	Profiles []*Profile

	options  Options
	pending  *patch.Plan
	onDisk   map[string]*Layer // by path, shared with every preview
	layers   map[*patch.File]*Layer
	byPath   map[string]*Layer
	packages map[string]string // the install's bundles, by name
}

// Open reads a home. Config that dsh would reject is no error here: it shows in
// each profile's Status and Faults.
func Open(options Options) (*Home, error) {
	dir, err := options.HomeDir()
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(dir); options.Home != "" && (err != nil || !info.IsDir()) {
		return nil, &fs.PathError{Op: "open the dsh home", Path: dir, Err: cmp.Or(errors.Unwrap(err), errors.New("not a folder"))}
	}
	h := &Home{Dir: dir, options: options, onDisk: map[string]*Layer{}, packages: map[string]string{}}
	if err := h.identify(); err != nil {
		return nil, err
	}
	return h.Preview(nil)
}

// Preview resolves the home again, as it would be with a plan written.
func (h *Home) Preview(plan *patch.Plan) (*Home, error) {
	next := *h
	next.pending, next.layers, next.byPath = plan, map[*patch.File]*Layer{}, map[string]*Layer{}
	names, err := next.chosenProfiles()
	if err == nil {
		next.Profiles, err = next.loadProfiles(names)
	}
	return &next, err
}

// OtherProfiles resolves the profiles that Options left out. They share
// settings.yaml and the home patch with the chosen one.
func (h *Home) OtherProfiles() ([]*Profile, error) {
	if h.options.Profile == "" {
		return nil, nil
	}
	names, err := h.profileNames()
	if err != nil {
		return nil, err
	}
	return h.loadProfiles(slices.DeleteFunc(names, func(name string) bool { return name == h.options.Profile }))
}

// AllProfiles is the chosen profiles, then the others.
func (h *Home) AllProfiles() ([]*Profile, error) {
	others, err := h.OtherProfiles()
	return slices.Concat(h.Profiles, others), err
}

// identify settles the release and the catalog.
func (h *Home) identify() error {
	found, err := h.options.install(h.Dir)
	if err != nil {
		return err
	}
	switch {
	case h.options.Version != "":
		if h.Release, err = newRelease(h.options.Version, FromFlag); err != nil {
			return optionError("%q is not a dsh release, such as %s", h.options.Version, assumedCurrent)
		}
	case found != nil:
		h.Release = found.release
	default:
		h.Release = inferRelease(h.Dir)
		h.assume("Found no dsh install, and assumed %s because %s. Set it with --dsh or --dsh-version.", h.Release.Version, h.Release.Clue)
	}
	if h.Release.IsNewerThanKnown() {
		h.assume("dsh %s is newer than any release known here, and is read by the rules of %s.", h.Release.Version, NewestKnownRelease)
	}

	h.Providers = catalog.Snapshot(h.Release.piAIVersion())
	if found == nil {
		h.assume("Assumed dsh's base rows and the catalog of pi-ai %s.", h.Providers.Version())
		return nil
	}
	h.InstallDir = found.dir
	if dir, err := found.piAIDir(); err != nil {
		h.assume("Assumed the catalog of pi-ai %s, since %v.", h.Providers.Version(), err)
	} else if installed, err := catalog.Installed(dir); err != nil {
		h.assume("Assumed the catalog of pi-ai %s, since the installed one is unreadable: %v.", h.Providers.Version(), err)
	} else {
		h.Providers = installed
	}
	return nil
}

func (h *Home) assume(format string, args ...any) {
	h.Assumptions = append(h.Assumptions, fmt.Sprintf(format, args...))
}

func (h *Home) chosenProfiles() ([]string, error) {
	names, err := h.profileNames()
	switch chosen := h.options.Profile; {
	case err != nil:
		return nil, err
	case chosen == "" && len(names) == 0:
		return []string{"web"}, nil
	case chosen == "":
		return names, nil
	case slices.Contains(names, chosen) || h.template(chosen) != nil:
		return []string{chosen}, nil
	case len(names) == 0:
		return nil, optionError("there is no profile %q: the home has none yet", chosen)
	default:
		return nil, optionError("there is no profile %q; the home has %s", chosen, text.List(names, 8))
	}
}

// profileNames lists the folders that dsh would start as profiles.
func (h *Home) profileNames() ([]string, error) {
	entries, err := os.ReadDir(filepath.Join(h.Dir, "profiles"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		name := entry.Name()
		if name == "node_modules" || strings.HasPrefix(name, ".") || entry.Type().IsRegular() {
			continue
		}
		if h.template(name) != nil || exists(filepath.Join(h.Dir, "profiles", name, "package.json")) {
			names = append(names, name)
		}
	}
	return names, nil
}

func (h *Home) loadProfiles(names []string) ([]*Profile, error) {
	profiles := make([]*Profile, len(names))
	for i, name := range names {
		var err error
		if profiles[i], err = h.loadProfile(name); err != nil {
			return nil, err
		}
	}
	return profiles, nil
}

// Imported is the settings.yaml.imported that dsh 0.1.7 and later leave behind
// and never read again. It is nil if there is none that parses.
func (h *Home) Imported() *yamldoc.Node {
	layer, err := h.layer(filepath.Join(h.Dir, importedName), SettingsLayer, "")
	if err != nil {
		return nil
	}
	return layer.Root
}
