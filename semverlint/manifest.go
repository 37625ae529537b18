package semverlint

import (
	"slices"

	"github.com/dsh-vision/dsh-vision/patch/jsondoc"
	"github.com/dsh-vision/dsh-vision/semverlint/gate"
)

// Section is a key of package.json that holds ranges.
type Section string

// The sections that are checked.
const (
	Dependencies         Section = "dependencies"
	DevDependencies      Section = "devDependencies"
	OptionalDependencies Section = "optionalDependencies"
	PeerDependencies     Section = "peerDependencies"
	Engines              Section = "engines"
)

// manifest is what the checks need of one package.json.
type manifest struct {
	fields       map[string]jsondoc.Value
	declarations []declaration
}

// declaration is an entry for dsh, one of its packages, or cordis.
type declaration struct {
	section Section
	jsondoc.Member
}

func readManifest(root jsondoc.Value) manifest {
	m := manifest{fields: map[string]jsondoc.Value{}}
	for _, field := range effectiveMembers(root) {
		m.fields[field.Key] = field.Value
		switch section := Section(field.Key); section {
		case Dependencies, DevDependencies, OptionalDependencies, PeerDependencies, Engines:
			for _, entry := range effectiveMembers(field.Value) {
				if section.checks(entry.Key) {
					m.declarations = append(m.declarations, declaration{section, entry})
				}
			}
		}
	}
	return m
}

// effectiveMembers drops each member that a later one with its key overrides.
func effectiveMembers(object jsondoc.Value) []jsondoc.Member {
	members := object.Members()
	last := make(map[string]int, len(members))
	for _, member := range members {
		last[member.Key] = member.KeySpan.Start
	}
	return slices.DeleteFunc(members, func(m jsondoc.Member) bool { return last[m.Key] != m.KeySpan.Start })
}

func (s Section) checks(name string) bool {
	if s == Engines {
		return name == "dsh"
	}
	return gate.IsDshPackage(name) || name == CordisPackage
}

// describesHost reports whether the section says which dsh the package runs in,
// rather than what to install for it.
func (s Section) describesHost() bool { return s == PeerDependencies || s == Engines }

func (m manifest) hasEngine() bool {
	return slices.ContainsFunc(m.declarations, func(d declaration) bool { return d.section == Engines })
}

func (m manifest) isProfile() bool { return m.fields["dsh"].Get("profile").Exists() }

// isPlugin tells a package that dsh loads from a profile, an app that embeds
// dsh, and dsh's own packages, all of which may depend on the host.
func (m manifest) isPlugin() bool {
	if gate.IsDshPackage(m.fields["name"].Text()) || m.isProfile() {
		return false
	}
	return m.fields["dsh"].IsObject() ||
		slices.ContainsFunc(m.declarations, func(d declaration) bool { return d.section.describesHost() }) ||
		slices.ContainsFunc(m.fields["keywords"].Items(), func(v jsondoc.Value) bool { return v.Text() == "dsh-plugin" })
}
